// A picture that may not be there, such as that of a taught deck which has been removed since the game began.

import { h } from "../html.js";
import { useSignal } from "../vendor/preact.js";

/**
 * Shows its children instead, if it can't be had.
 * @param {{src: string, class?: string, children?: import("../html.js").Content}} props
 */
export function Picture({ children, ...props }) {
  const missing = useSignal("");
  const onError = () => {
    missing.value = props.src;
  };
  return missing.value === props.src ? children : h("img", { ...props, alt: "", onError });
}
