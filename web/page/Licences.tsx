import type { VNode } from "preact";
import notices from "virtual:notices";

export function Licences(): VNode {
  return (
    <details class="licences">
      <summary>Licences</summary>
      <p>
        grundy is under the MIT or the Apache-2.0 licence, at your option, as is Rust’s standard library (© The Rust
        Project Contributors). This page also holds the following.
      </p>
      {notices.map(({ names, text }) => (
        <details key={text}>
          <summary>{names.join(", ")}</summary>
          <pre>{text}</pre>
        </details>
      ))}
    </details>
  );
}
