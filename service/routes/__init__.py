"""The routes. Those under /api are a promise to other programs; those under /internal are the page's own."""
