/** Builds a site from AgentLeak's public release. */
export const AGENTLEAK_COMMAND = `git clone --depth 1 https://github.com/Privatris/AgentLeak &&
  hoplens publish AgentLeak/benchmarks/ieee_repro/results/traces --title AgentLeak --out agentleak-site`;
