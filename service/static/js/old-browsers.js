// A browser from before 2022, such as a television's, can't run main.js. It gets the scoreboard.

if (!("structuredClone" in window)) location.replace(`/static/television.html${location.hash}`);
