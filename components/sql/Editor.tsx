import { PostgreSQL, sql } from '@codemirror/lang-sql';
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { tags } from '@lezer/highlight';
import { basicSetup, EditorView } from 'codemirror';
import { type ReactNode, useEffect, useEffectEvent, useRef } from 'react';
import { useKeysWithin } from '@/components/keys/useKeys';
import { columnsOf, TABLE_NAMES } from '@/lib/sql/facts/schema';

interface EditorProps {
  value: string;
  onChange: (value: string) => void;
  onRun: () => void;
}

const schema = Object.fromEntries(
  TABLE_NAMES.map((table) => [
    table,
    columnsOf(table).map(([label, { type, about }]) => ({
      label,
      type: 'property',
      detail: type,
      info: about,
    })),
  ]),
);

const colours = HighlightStyle.define([
  { tag: tags.keyword, color: 'var(--accent)' },
  { tag: tags.comment, color: 'var(--muted)', fontStyle: 'italic' },
]);

const theme = EditorView.theme({
  '&': { border: '1px solid var(--rule)', fontSize: '13px' },
  '&.cm-editor:focus-within': { outline: '2px solid var(--accent)' },
  '.cm-scroller': { maxHeight: '40vh', lineHeight: '1.6' },
  '.cm-content, .cm-gutter': { minHeight: '9rem' },
  // Typing over a selection can leave a keyword's colour on the whole line.
  '.cm-line': { color: 'var(--ink) !important' },
  '.cm-cursor': { borderColor: 'var(--ink)' },
  '.cm-gutters, .cm-tooltip, .cm-panels': {
    background: 'var(--wash)',
    color: 'var(--muted)',
    borderColor: 'var(--rule)',
  },
  // Many systems have no font for these.
  '.cm-completionIcon': { display: 'none' },
  '.cm-activeLine, .cm-activeLineGutter': { background: 'transparent' },
  '.cm-selectionBackground': { background: 'var(--selected) !important' },
});

export function Editor({ value, onChange, onRun }: EditorProps): ReactNode {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const changed = useEffectEvent(onChange);
  const onKeyDown = useKeysWithin('In the editor', [
    { key: 'Mod+Enter', does: 'Run the query', press: onRun },
  ]);

  useEffect(() => {
    const editor = new EditorView({
      parent: parent.current ?? undefined,
      extensions: [
        basicSetup,
        sql({ dialect: PostgreSQL, schema, defaultTable: 'runs', upperCaseKeywords: true }),
        syntaxHighlighting(colours),
        theme,
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ 'aria-label': 'SQL query' }),
        EditorView.updateListener.of((update) => update.docChanged && changed(update.state.doc.toString())),
      ],
    });
    view.current = editor;
    return () => editor.destroy();
  }, []);

  useEffect(() => {
    const current = view.current?.state.doc.toString() ?? '';
    if (current !== value)
      view.current?.dispatch({ changes: { from: 0, to: current.length, insert: value } });
  }, [value]);

  // Caught on the way down, before the editor takes it for a new line.
  return <div ref={parent} onKeyDownCapture={onKeyDown} />;
}
