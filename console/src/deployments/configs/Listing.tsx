import type { ReactNode } from "react";
import classes from "./Listing.module.css";

interface Props {
  label: string;
  text: string;
}

const linesOf = (text: string) => text.replace(/\n$/, "").split("\n");

function Frame({ label, children }: { label: string; children: ReactNode }) {
  return (
    <pre className={classes.listing} role="group" aria-label={label} tabIndex={0}>
      <code>{children}</code>
    </pre>
  );
}

/** A text with its lines' numbers, by which the server's refusals speak of it. */
export function Listing({ label, text }: Props) {
  return (
    <Frame label={label}>
      {linesOf(text).map((line, index) => (
        <span key={index} className={classes.line} data-number={index + 1}>
          {`${line}\n`}
        </span>
      ))}
    </Frame>
  );
}

/** Those of a unified diff, less its two headings, and numbered as in the later text. */
function editsOf(diff: string) {
  let next = 0;
  return linesOf(diff)
    .slice(2)
    .map((line) => {
      const hunk = /^@@ \S+ \+(\d+)/.exec(line);
      if (hunk) next = Number(hunk[1]);
      return { line, number: hunk || line.startsWith("-") ? undefined : next++ };
    });
}

export function DiffListing({ label, text }: Props) {
  return (
    <Frame label={label}>
      {editsOf(text).map(({ line, number }, index) => {
        const Line = line.startsWith("+") ? "ins" : line.startsWith("-") ? "del" : "span";
        return (
          <Line
            key={index}
            className={classes.line}
            data-number={number}
            data-hunk={line.startsWith("@") || undefined}
          >
            {`${line}\n`}
          </Line>
        );
      })}
    </Frame>
  );
}
