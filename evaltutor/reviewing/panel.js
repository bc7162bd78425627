// The body of an image's onload handler, so `this` is an image inside the review panel.

const watch = (panel) => {
  // Enter in the field sends its text, and only then asks for the verdict.
  const submitOnEnter = (event) => {
    const isPlain = !(event.shiftKey || event.ctrlKey || event.metaKey || event.altKey);
    if (event.key !== "Enter" || !isPlain || !event.target.matches("input")) return;
    event.preventDefault();
    event.target.dispatchEvent(new Event("change", { bubbles: true }));
    panel.querySelector(".evaltutor-submit").click();
  };
  panel.addEventListener("keydown", submitOnEnter, true);

  // A button that has been used is disabled or hidden, and would take the focus away with it.
  let isInUse = false;
  const seen = new WeakSet();
  panel.addEventListener("click", (event) => (isInUse ||= event.target.matches("button")), true);
  const bringIntoView = (block) => {
    const lastButton = [...panel.querySelectorAll("button")].findLast((each) => each.offsetParent);
    for (const each of [lastButton, block]) each?.scrollIntoView({ block: "nearest" });
  };
  const followNews = () => {
    const fresh = [...panel.querySelectorAll(".evaltutor-to-read")].filter((each) => !seen.has(each));
    fresh.forEach((each) => seen.add(each));
    const focused = document.activeElement;
    if (!(fresh.length && isInUse && (panel.contains(focused) || focused.contains(panel)))) return;
    fresh.at(-1).focus({ preventScroll: true });
    setTimeout(bringIntoView, 150, fresh.at(-1)); // once the blocks around it have their heights
  };
  new MutationObserver(followNews).observe(panel, { subtree: true, childList: true });
  followNews();
};

// The image may load before its widget has been put into the panel.
const start = (triesLeft) => {
  const panel = this.closest(".evaltutor-review");
  if (!panel && triesLeft) setTimeout(start, 100, triesLeft - 1);
  if (panel && !panel.dataset.isWatched) (panel.dataset.isWatched = "yes"), watch(panel);
};
start(300);
