import { type ReactNode, useState } from 'react';
import { CopyButton } from '@/components/ui/CopyButton';
import type { Release } from '@/lib/release/browser/releases';
import { visible } from '@/lib/text/visible';
import { useRelease } from './release';

/** One word for a POSIX shell, whatever it holds. */
function shellWord(text: string): string {
  return /^[\w@%+:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", String.raw`'\''`)}'`;
}

/** Null: its files are not the reader's, as on a published site. */
export function pathsOf({
  packed,
  paths,
  imports,
}: Pick<Release, 'packed' | 'paths' | 'imports'>): string[] | null {
  if (packed) return paths ?? null;
  return [...new Set(imports.flatMap(({ names }) => names ?? 'PATH'))];
}

export function judgeCommand(paths: readonly string[], model: string, baseUrl: string): string {
  const words = [
    // A file's name must not pass for an option.
    ...paths.map((path) => (path.startsWith('-') ? `./${path}` : path)),
    ...['--model', model.trim() || 'MODEL', '--base-url', baseUrl.trim() || 'URL', '--out', 'verdicts.jsonl'],
  ];
  return `hoplens judge ${words.map((word) => shellWord(visible(word))).join(' ')}`;
}

/** The command that has the user's own model rate this release. The page itself asks no model. */
export function JudgeOffer({ children }: { children?: ReactNode }): ReactNode {
  const release = useRelease();
  const [model, setModel] = useState('');
  const [baseUrl, setBaseUrl] = useState('');
  const paths = pathsOf(release);
  if (!paths) return null;
  const command = judgeCommand(paths, model, baseUrl);
  return (
    <details className="min-w-0 text-[13px] open:w-full">
      <summary className="py-0.5">
        <span className="text-muted">{children}</span>{' '}
        <span className="link">Have your own model judge {children ? 'them' : 'the hops'}</span>
      </summary>
      <section aria-label="Judge command" className="mt-1 max-w-4xl space-y-2 bg-wash p-2">
        <div className="flex flex-wrap gap-x-5 gap-y-1">
          <label className="flex items-center gap-2">
            Model
            <input
              className="field w-44"
              spellCheck={false}
              value={model}
              onChange={({ target }) => setModel(target.value)}
            />
          </label>
          <label className="flex min-w-0 items-center gap-2">
            Endpoint
            <input
              className="field w-72 min-w-0"
              spellCheck={false}
              placeholder="such as http://localhost:11434/v1"
              value={baseUrl}
              onChange={({ target }) => setBaseUrl(target.value)}
            />
          </label>
        </div>
        <div className="flex flex-wrap items-start gap-3">
          <pre className="trace-text min-w-0 flex-1 basis-72 py-1 font-mono text-xs">{command}</pre>
          <CopyButton
            text={command}
            label="Copy the command"
            done="Command copied"
            instead="select the text"
          />
        </div>
        <p className="text-xs text-muted">
          Run it{release.packed ? '' : ' in the folder that you dropped the traces from'}, then drop{' '}
          <code>verdicts.jsonl</code> here. It sends the traces’ text, less secrets, to that OpenAI-compatible
          endpoint, with the key in <code>HOPLENS_API_KEY</code> if one is set. Add <code>--dry-run</code> to
          count requests and tokens first.
        </p>
      </section>
    </details>
  );
}
