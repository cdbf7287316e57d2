// The words for using other devices, in English.

export default {
  "join.title": "Use another device",
  "join.switch": "Allow phones and TVs on this Wi-Fi",
  "join.off": "Only this computer can reach blitzcam now. Turn it on to get a code to scan.",
  "join.fixed": "Only this computer can reach blitzcam.",
  "join.no-network": "This computer is on no network. Connect it to the Wi-Fi, or to a phone's hotspot.",
  "join.code": "QR code that opens blitzcam",
  "join.scan": "Scan the code with a phone on the same Wi-Fi.",
  "join.remember": "Remember this on this network",
  "join.waiting": "No other device is connected.",
  "join.joined": "Another device is connected.",
  "join.trouble": "Can't connect, or can't scan?",
  "join.wifi": "Both must be on the same Wi-Fi. A guest network or a VPN often keeps devices apart.",
  "join.firewall": "The computer's firewall must let Python in. On Windows, set the network to Private too.",
  "join.awake": "blitzcam keeps the computer awake while phones use it, but closing the lid cuts them off.",
  "join.address": "The computer has several addresses. Try another:",

  "pair.start": "Connect a TV",
  "pair.again": "Get a new code",
  "pair.address": "In the TV's browser, go to",
  "pair.code": "and type this code:",
  "pair.lasts": "It works once, within ten minutes.",

  "secure.title": "The live camera needs a secure page",
  "secure.why": "Phones give their live camera only to secure pages, so blitzcam will open one.",
  "secure.warning":
    "The browser will warn that the connection is not private. That is expected: the page comes from your own computer, which no authority has vouched for.",
  "secure.chrome": "In Chrome or Firefox, tap Advanced, and then go on.",
  "secure.safari": "In Safari, tap Show Details, and then “visit this website”.",
  "secure.again": "Chrome asks again after a week.",
  "secure.go": "Open the secure page",

  "help.live": "Live camera",
  "help.live-hint":
    "Photos work as they are. For live video, a phone moves to a secure page when you start its camera.",
  "help.live-then": "The browser then shows a warning, and blitzcam tells you first how to get past it.",

  "error.no-token": "This device needs to scan the QR code again.",
  "error.not-this-computer": "Only the computer that runs blitzcam can change this.",
  "error.cannot-share": "Other devices can't be let in. {detail}",
};
