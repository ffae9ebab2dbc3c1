// The product's own Fluent messages, so that one test runs in either language.

import { readdirSync, readFileSync } from "node:fs";
import { FluentBundle, FluentResource, type FluentVariable } from "@fluent/bundle";

export type Translate = (key: string, args?: Record<string, FluentVariable>) => string;

export function wordsOf(language: string): Translate {
  const directory = new URL(`../../locales/${language}/`, import.meta.url);
  const bundle = new FluentBundle(language, { useIsolating: false });
  for (const file of readdirSync(directory)) {
    bundle.addResource(new FluentResource(readFileSync(new URL(file, directory), "utf8")));
  }
  return (key, args) => {
    const pattern = bundle.getMessage(key)?.value;
    if (!pattern) throw new Error(`locales/${language} has no message "${key}".`);
    return bundle.formatPattern(pattern, args);
  };
}
