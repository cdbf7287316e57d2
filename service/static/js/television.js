// The page for an old browser, which has the scoreboard alone. `npm run lint` holds all that it imports to Chromium 79.

import { feed } from "./changes.js";
import { showScreens } from "./router.js";
import { boardScreen, currentBoardScreen } from "./scoreboard/board.js";

feed.listen();
showScreens([[/^#\/game\/(\w+)\/board$/, boardScreen]], currentBoardScreen);
