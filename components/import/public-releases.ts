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
