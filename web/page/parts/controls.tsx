import type { ComponentChildren, InputHTMLAttributes, VNode } from "preact";
import { useEffect, useId, useState } from "preact/hooks";

/** A titled section, with its controls beside the title. */
export function Panel(props: {
  title: string;
  class?: string;
  controls?: ComponentChildren;
  children: ComponentChildren;
}): VNode {
  const id = useId();
  return (
    <section class={`panel ${props.class ?? ""}`} aria-labelledby={id}>
      <header>
        <h2 id={id}>{props.title}</h2>
        {props.controls}
      </header>
      {props.children}
    </section>
  );
}

/** One of a few. They are radio buttons underneath, so the arrow keys work. */
export function Choice(props: {
  label: string;
  options: Record<string, string>;
  value: string;
  onChange: (value: string) => void;
}): VNode {
  const name = useId();
  return (
    <div class="choice" role="radiogroup" aria-label={props.label}>
      {Object.entries(props.options).map(([value, text]) => (
        <label key={value}>
          <input type="radio" name={name} checked={value === props.value} onChange={() => props.onChange(value)} />
          {text}
        </label>
      ))}
    </div>
  );
}

type FieldProps = Pick<InputHTMLAttributes, "placeholder" | "size" | "inputMode" | "disabled" | "aria-invalid"> & {
  label: string;
  value: string;
  onChange: (value: string) => void;
  isWide?: boolean;
};

export function Field({ label, onChange, isWide, ...input }: FieldProps): VNode {
  return (
    <label class={isWide ? "field wide" : "field"}>
      {label}
      <input
        type="text"
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        size={6}
        {...input}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
    </label>
  );
}

export function Toggle(props: {
  label: string;
  checked: boolean;
  disabled?: boolean;
  onChange: (checked: boolean) => void;
}): VNode {
  return (
    <label class="field">
      <input
        type="checkbox"
        checked={props.checked}
        disabled={props.disabled}
        onChange={(event) => props.onChange(event.currentTarget.checked)}
      />
      {props.label}
    </label>
  );
}

export function Copy({ label, text }: { label: string; text: () => string }): VNode {
  const [outcome, setOutcome] = useState("");
  useEffect(() => {
    const timer = setTimeout(() => setOutcome(""), 2000);
    return () => clearTimeout(timer);
  }, [outcome]);
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text());
      setOutcome("Copied");
    } catch {
      setOutcome("Refused: copy by hand");
    }
  };
  return (
    <button type="button" class="copy" aria-live="polite" onClick={() => void copy()}>
      {outcome || label}
    </button>
  );
}
