// Label Studio's editor, which draws an item and its controls. No other file touches it.
import { Marking } from "./marking.js";

// The pinned Label Studio ships its editor only as chunks of its whole web application. These are
// the chunks that the editor needs, with 358.css in screen.html. An upgrade may renumber them.
const CHUNKS = ["vendor", "main", "594", "288", "358"];

export async function loadEditor() {
  window.APP_SETTINGS = JSON.parse(document.getElementById("editor-settings").textContent);
  await Promise.all(CHUNKS.map(loadScript));
  const chunks = window.webpackChunklabelstudio;
  // A chunk is [ids, modules, start]. Without its `start`, the rest of the application never runs.
  for (const chunk of chunks) chunk.length = 2;
  const [editorModule] = chunks
    .flatMap(([, modules]) => Object.entries(modules))
    .find(([, source]) => String(source).includes("window.LabelStudio="));
  await loadScript("runtime");
  chunks.push([["qa-audit"], {}, (require) => require(editorModule)]);
}

function loadScript(name) {
  return new Promise((onload, onerror) => {
    const source = { src: `/react-app/${name}.js`, onload, onerror };
    document.head.append(Object.assign(document.createElement("script"), source));
  });
}

export class Editor {
  constructor(root, config) {
    this.root = root;
    const tree = new DOMParser().parseFromString(config, "text/xml");
    const view = tree.querySelector('[className="qa-marking"]');
    // Our own control takes the place of Label Studio's for marking spans.
    this.markingSettings = view && {
      isSingle: view.querySelector("Labels").getAttribute("maxUsages") === "1",
      tags: [...view.querySelectorAll("Label")].map((label) => ({
        value: label.getAttribute("alias") ?? label.getAttribute("value"),
        caption: label.getAttribute("value"),
        colour: label.getAttribute("background"),
      })),
    };
    view?.replaceChildren();
    this.config = view ? new XMLSerializer().serializeToString(tree) : config;
  }

  // A comment stays in its box as plain text. The editor would make it a separate record, which
  // needs its own buttons to edit, and would not count text that is still in the box.
  async show(task, result) {
    this.instance?.destroy();
    this.root.replaceChildren();
    const chosen = result.filter((part) => !["textarea", "labels"].includes(part?.type));
    const store = await new Promise((onStorageInitialized) => {
      this.instance = new window.LabelStudio(this.root, {
        config: this.config,
        task: { id: task.id, data: task.data, annotations: [{ id: 1, result: chosen }] },
        interfaces: [],
        instanceOptions: { reactVersion: "v18" },
        onStorageInitialized,
      });
    });
    this.annotation = store.annotationStore.selected;
    // A box may start with text. If an earlier answer leaves it out, then it was emptied.
    for (const control of result.length ? this.annotation.names.values() : []) {
      if (control.type === "textarea") control.setValue("");
    }
    for (const part of result.filter((part) => part?.type === "textarea")) {
      this.annotation.names.get(part.from_name)?.setValue([part.value.text].flat().join("\n"));
    }
    if (this.markingSettings) await this.showMarking(task.data, result);
  }

  async showMarking(data, result) {
    const spans = result
      .filter((part) => part?.type === "labels")
      .map(({ value }) => ({ start: value.start, end: value.end, tag: value.labels[0] }));
    // An adjudicator starts from the spans that everyone agreed on.
    this.marking = new Marking(this.markingSettings, data, result.length ? spans : JSON.parse(data.agreed ?? "[]"));
    while (!this.root.querySelector(".qa-marking")) await new Promise((resolve) => setTimeout(resolve, 20));
    this.root.querySelector(".qa-marking").append(this.marking.node);
  }

  result() {
    const typed = [...this.annotation.names.values()]
      .filter((control) => control.type === "textarea" && control._value.trim())
      .map((box) => ({
        from_name: box.name,
        to_name: box.toname,
        type: "textarea",
        value: { text: [box._value] },
      }));
    return [...this.annotation.serializeAnnotation(), ...(this.marking?.result() ?? []), ...typed];
  }

  // What the configuration says about the first required control that has no value, if any.
  missing() {
    const given = new Set(this.result().map((part) => part.from_name));
    const controls = [...this.annotation.names.values()];
    const isMissing = (control) => control.required && isShown(control) && !given.has(control.name);
    return controls.find(isMissing)?.requiredmessage ?? this.marking?.missing();
  }
}

function isShown(control) {
  return !control || (control.isVisible !== false && isShown(control.parent));
}

// Results with the same choices, spans and text give the same string.
export function meaningOf(result) {
  const parts = result.map((part) => {
    const { choices, labels, start, text } = part?.value ?? {};
    const values = [choices ?? labels ?? []].flat().sort();
    return JSON.stringify([part?.from_name, values, start, [text ?? []].flat().join("\n")]);
  });
  return parts.sort().join();
}
