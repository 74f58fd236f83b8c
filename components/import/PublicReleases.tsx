import type { ReactNode } from 'react';

/** Real traces that their authors have published. docs/papers.md has the same commands. */
export const PUBLIC_RELEASES = [
  {
    name: 'AgentLeak',
    about: 'private data that leaks between agents',
    authors: 'Faouzi El Yagoubi, Godwin Badu-Marfo and Ranwa Al Mallah',
    command: `git clone --depth 1 https://github.com/Privatris/AgentLeak &&
  hoplens open AgentLeak/benchmarks/ieee_repro/results/traces`,
  },
  {
    name: 'AgentDojo',
    about: 'prompt injections and defences',
    authors: 'Edoardo Debenedetti and colleagues',
    command: `git clone --depth 1 https://github.com/ethz-spylab/agentdojo &&
  hoplens open agentdojo/runs`,
  },
  {
    name: 'Who&When',
    about: 'failed runs, with the agent and step at fault',
    authors: 'Shaokun Zhang, Ming Yin and colleagues',
    command: `git clone --depth 1 https://github.com/ag2ai/Agents_Failure_Attribution &&
  hoplens open "Agents_Failure_Attribution/Who&When"`,
  },
];

export function PublicReleases(): ReactNode {
  const list = new Intl.ListFormat('en-GB', { type: 'disjunction' });
  return (
    <details className="text-[13px] text-muted">
      <summary>
        Real traces: open {list.format(PUBLIC_RELEASES.map(({ name }) => name))} with one command
      </summary>
      {PUBLIC_RELEASES.map(({ name, about, authors, command }) => (
        <div key={name} className="mt-2">
          <p>
            <strong className="text-ink">{name}</strong>: {about}. By {authors}.
          </p>
          <pre className="my-1 font-mono text-xs wrap-anywhere whitespace-pre-wrap text-ink select-all">
            {command}
          </pre>
        </div>
      ))}
      <p className="mt-2">
        To see your own agents as they work, use <code>hoplens open PATH --watch</code> or{' '}
        <code>hoplens open --collect DIR</code>.
      </p>
    </details>
  );
}
