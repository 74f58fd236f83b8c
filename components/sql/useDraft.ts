import { useState } from 'react';

const PREFIX = 'hoplens:sql-draft:';

/** Stands in where the browser grants no storage, or has no room. */
const drafts = new Map<string, string>();

/** What the user has typed over the SQL in the address. It is kept for this tab, through other screens, Back and a reload. */
export function useDraft(linked: string): [text: string, setText: (text: string) => void] {
  const [edit, setEdit] = useState<{ of: string; text: string }>();
  const setText = (text: string): void => {
    writeDraft(linked, text);
    setEdit({ of: linked, text });
  };
  return [edit?.of === linked ? edit.text : readDraft(linked), setText];
}

function writeDraft(linked: string, text: string): void {
  try {
    if (text === linked) sessionStorage.removeItem(PREFIX + linked);
    else sessionStorage.setItem(PREFIX + linked, text);
    drafts.delete(linked);
  } catch {
    drafts.set(linked, text);
  }
}

function readDraft(linked: string): string {
  try {
    return drafts.get(linked) ?? sessionStorage.getItem(PREFIX + linked) ?? linked;
  } catch {
    return linked;
  }
}
