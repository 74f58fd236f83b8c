import type { ReactNode } from 'react';
import type { TermName } from '@/components/ui/glossary';
import { Term } from '@/components/ui/Term';

const KEY_TERM =
  /((?<=[●◐○?] )(?:present|weakened|absent|unknown)|(?<=(?:by|and) the )(?:rule check|judge))\b/;

/** A figure's key, whose statuses and sources explain themselves. */
export function KeyText({ text }: { text: string }): ReactNode {
  return text.split(KEY_TERM).map((part, at) => (at % 2 ? <Term key={at} of={part as TermName} /> : part));
}
