import type { ReactNode } from 'react';
import type { TermName } from '@/components/ui/glossary';
import { Term } from '@/components/ui/Term';

const KEY_TERM =
  /((?<=[●◐○?] )(?:present|weakened|absent|unknown)|(?<=(?:by|and) the )(?:rule check|judge))\b([,;.]?)/;

/** A figure's key, whose statuses and sources explain themselves. */
export function KeyText({ text }: { text: string }): ReactNode {
  return text.split(KEY_TERM).map((part, at, parts) => {
    if (at % 3 !== 1) return at % 3 === 0 && part;
    // A term is a button, after which a line could break before the punctuation.
    return (
      <span key={at} className="whitespace-nowrap">
        <Term of={part as TermName} />
        {parts[at + 1]}
      </span>
    );
  });
}
