// What the labelling screen says, in the annotator's language where it has been translated.
const phrases = JSON.parse(document.getElementById("phrases").textContent) || {};

function say(english, values = {}) {
  const phrase = Object.hasOwn(phrases, english) ? phrases[english] : english;
  return phrase.replace(/\{(\w+)\}/g, (placeholder, name) => values[name] ?? placeholder);
}

export const WORDS = {
  answered: (done, total) => say("{done} of {total} answered", { done, total }),
  submit: say("Submit"),
  save: say("Save change"),
  notLoaded: say("The page could not be loaded. Check your connection, and reload it."),
  offline: say("There is no connection to the server. Trying again…"),
  offlineAnswer: say("There is no connection to the server. Your answer is kept on this device, and will be sent as soon as the connection is back."),
  signedOut: say("You have been signed out. To go on, open the newest link that the coordinator sent you."),
  signedOutAnswer: say("This answer is not saved, because you have been signed out. It is kept on this device. To go on, open the newest link that the coordinator sent you."),
  takenAway: say("That item is no longer part of your work, so the answer was not saved."),
  refused: say("This answer is not saved."),
  tooLong: say("This answer is not saved. Please shorten the comment."),
  unsent: say("This answer did not reach the server last time. Please send it again."),
  unsaved: say("You began to change this answer earlier. The change counts only if you save it."),
  correcting: say("You have answered this item. You can change your answer."),
  changed: say("Your change counts only if you save it."),
  returned: say("Your earlier answer to this item could not be counted. Please answer it again."),
  markWords: say("Tap the first word, and then the last. To change a mark, tap it."),
  chooseTag: say("Now choose a tag."),
  untagged: say("Give the chosen words a tag, or press Remove."),
  markAnswer: say("Tap the first word of the answer, and then the last."),
  removeMark: say("Remove"),
  letters: say("Letters"),
  skipped: say("You skipped this item earlier. If you are unsure, choose your best answer and add a comment."),
};
