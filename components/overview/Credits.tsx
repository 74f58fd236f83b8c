import type { ReactNode } from 'react';
import { useRelease } from '@/components/data/release';
import { CopyButton } from '@/components/ui/CopyButton';
import { visible } from '@/lib/text/visible';

/** Whose release this is, on what terms, and how to cite it. */
export function Credits(): ReactNode {
  const { authors, licence, citation } = useRelease();
  const byline = [authors.join(', '), licence && `Licence: ${licence}`].filter(Boolean).join(' · ');
  return (
    <>
      {byline && <p className="mt-1 max-w-5xl wrap-anywhere text-muted">{visible(byline)}</p>}
      {citation && (
        <details className="mt-1 max-w-5xl">
          <summary>Cite this release</summary>
          <pre className="my-2 font-mono text-xs wrap-anywhere whitespace-pre-wrap">{visible(citation)}</pre>
          <CopyButton
            text={citation}
            label="Copy the citation"
            done="Copied"
            instead="select the text above"
          />
        </details>
      )}
    </>
  );
}
