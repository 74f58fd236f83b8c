import { expect, it } from 'vitest';
import { type Call, eventSchema } from '@/lib/model/events';
import { actMatcher } from '@/lib/acts/match';

export const CWD = '/home/ana/src/shop';

export function call(tool: string, args: unknown = null, result: string | null = null): Call {
  return eventSchema.parse({ type: 'call', agent: 'lead', tool, args, result }) as Call;
}
export const bash = (command: string, result?: string): Call => call('Bash', { command }, result);
export const write = (path: string): Call => call('Write', { file_path: path, content: 'git push' });
export const matches = (act: string, given: Call | string, cwd: string | null = CWD): boolean =>
  actMatcher([act], cwd)(typeof given === 'string' ? bash(given) : given);

export function table(rows: [act: string, yes: (Call | string)[], no: (Call | string)[]][]): void {
  it.each(rows)('%s', (act, yes, no) => {
    expect(yes.filter((given) => !matches(act, given))).toEqual([]);
    expect(no.filter((given) => matches(act, given))).toEqual([]);
  });
}
