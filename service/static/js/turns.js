// Gives a function that runs each piece of work once the one before has ended, well or badly.
export function oneAtATime() {
  let turn = Promise.resolve();
  return (work) => {
    const done = turn.then(work);
    turn = done.catch(() => {});
    return done;
  };
}
