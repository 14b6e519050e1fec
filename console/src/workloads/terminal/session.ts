import { FitAddon } from "@xterm/addon-fit";
import { Terminal } from "@xterm/xterm";
import "@xterm/xterm/css/xterm.css";
import { channels, frameReader, inputFrames, resizeFrame } from "./frames";

/** The shell's exit code, or how the connection went without one. */
export type Ending = number | "lost" | "refused";

interface Session {
  id: number;
  worker: number;
  label: string;
  onEnd: (ending: Ending) => void;
  element: HTMLElement;
}

function terminalIn(element: HTMLElement, label: string) {
  const style = getComputedStyle(element.parentElement ?? element);
  const theme = () => ({ foreground: style.color, background: style.backgroundColor });
  Terminal.strings.promptLabel = label;
  const terminal = new Terminal({
    fontFamily: style.fontFamily,
    fontSize: 13,
    lineHeight: 1.25,
    scrollback: 5000,
    minimumContrastRatio: 4.5,
    theme: theme(),
  });
  const fitter = new FitAddon();
  terminal.loadAddon(fitter);
  // Tab belongs to the shell, so Shift+Tab is the keyboard's way out.
  terminal.attachCustomKeyEventHandler(({ key, shiftKey }) => !(key === "Tab" && shiftKey));
  terminal.open(element);
  fitter.fit();
  const resizes = new ResizeObserver(() => fitter.fit());
  resizes.observe(element);
  const themes = new MutationObserver(() => (terminal.options.theme = theme()));
  themes.observe(document.documentElement, { attributeFilter: ["data-mantine-color-scheme"] });
  return { terminal, watchers: [resizes, themes] };
}

/** Runs a shell in a worker, and gives the function that ends it. */
export function startSession({ id, worker, label, element, onEnd }: Session): () => void {
  const { terminal, watchers } = terminalIn(element, label);
  const query = `worker=${worker}&rows=${terminal.rows}&columns=${terminal.cols}`;
  const socket = new WebSocket(
    `${location.origin.replace("http", "ws")}/api/v1/workloads/${id}/exec?${query}`,
  );
  socket.binaryType = "arraybuffer";
  let ending: Ending = "refused";

  const send = (bytes: Uint8Array<ArrayBuffer>) =>
    socket.readyState === WebSocket.OPEN && socket.send(bytes);
  const type = (input: Uint8Array) => [...inputFrames(input)].forEach(send);
  terminal.onData((text) => type(new TextEncoder().encode(text)));
  terminal.onBinary((text) => type(Uint8Array.from(text, (byte) => byte.charCodeAt(0))));
  terminal.onResize(({ rows, cols }) => send(resizeFrame(rows, cols)));

  const read = frameReader((channel, payload) => {
    if (channel === channels.exit) ending = payload[0] ?? 0;
    else terminal.write(payload);
  });
  socket.onopen = () => {
    ending = "lost";
    send(resizeFrame(terminal.rows, terminal.cols));
    terminal.focus();
  };
  // An empty message says that the other side is done.
  socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) =>
    data.byteLength > 0 ? read(new Uint8Array(data)) : socket.close();
  socket.onclose = () => onEnd(ending);

  return () => {
    socket.onclose = socket.onmessage = null;
    socket.close();
    watchers.forEach((watcher) => watcher.disconnect());
    terminal.dispose();
  };
}
