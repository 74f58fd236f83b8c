import { messagesIn } from '@/lib/formats/chat/messages';
import { resultOf } from '@/lib/formats/chat/results';
import { decoded, fieldsOf, recordsIn, textOf } from '@/lib/formats/payload';
import {
  agentKey,
  conventionalCall,
  kindOf,
  messageIn,
  type Operation,
  type ToolCall,
} from '@/lib/formats/spans/operation';
import { attribute, type Span, textAttribute } from '@/lib/formats/spans/span';
import type { SpanNode } from '@/lib/formats/spans/tree';
import { isChangingRequest, markActingNodes } from './graph-nodes';
import type { Producer } from './index';

/** OpenInference calls any run an agent whose name has that word. */
const PLUMBING =
  /^(Runnable|ChannelWrite|Branch<)|OutputParser$|PromptTemplate$|Middleware\b|\.(before|after)_agent$|^(call_agent|__start__)$/;

/** The nodes of a prebuilt agent's graph. */
const INNER_NODE = /^(agent|model|model_request|tools)$/;
const UNNAMED_GRAPH = /^(LangGraph|(Compiled)?StateGraph|Pregel)$/;
const AGENT_NODE = /.agent$|^agent.|supervisor/i;

/** How many runnables may lie between a node and its model. */
const HIGHEST_CLIMB = 12;

/** LangGraph pauses, and jumps to a parent's node, by throwing. */
const INTERRUPT = /(^|\n|\.)(Graph|Node)Interrupt\b|^[([]Interrupt\(/;
const JUMP = /(^|\n|\.)ParentCommand\b|^Command\(/;

/** The summarization middleware puts a model's summary in the user's role. */
const SUMMARY = /^Here is a summary of the conversation to date:/;

/** A tool that steers the graph answers with a Command, whose last message is its result. */
function withoutCommand(call: ToolCall): ToolCall {
  const { update, goto } = fieldsOf(decoded(call.result));
  const last = recordsIn(fieldsOf(update).messages).at(-1);
  if (!last || goto === undefined) return call;
  const { text, succeeded } = resultOf(last, call.tool);
  return { ...call, result: text, succeeded: call.succeeded && succeeded };
}

/** The user's answer to an interrupt. */
function resumeIn(span: Span): string | null {
  const given = attribute(span, 'input.value');
  if (typeof given !== 'string' || !given.slice(0, 200).includes('resume')) return null;
  const { resume, goto } = fieldsOf(decoded(given));
  return goto === undefined
    ? (/^Command\(resume=(['"]?)([^]*)\1\)$/.exec(given)?.[2] ?? null)
    : textOf(resume);
}

function read(span: Span, { role, call: known, name }: Operation): Partial<Operation> {
  const thrown = span.events.flatMap((event) => [
    attribute(event, 'exception.type'),
    attribute(event, 'exception.message'),
  ]);
  const threw = (what: RegExp): boolean =>
    [span.statusMessage, ...thrown].some((text) => what.test(textOf(text) ?? ''));
  const node =
    fieldsOf(decoded(attribute(span, 'metadata'))).langgraph_node ??
    attribute(span, 'traceloop.association.properties.langgraph_node');
  const own: Partial<Operation> = typeof node === 'string' ? { graphNode: node } : {};
  if (role === null && isChangingRequest(span)) own.changesOutside = true;
  const isNamed = textAttribute(span, 'gen_ai.agent.name', 'agent.name', 'graph.node.id') !== null;
  if (role === 'agent' && (PLUMBING.test(name) || (kindOf(span) === 'AGENT' && !isNamed && node)))
    own.role = null;
  // A tool whose name has the word "agent" gets that kind too.
  const call = role === 'agent' && span.attributes.has('tool.name') ? conventionalCall(span) : known;
  if (call && !known) own.role = 'tool';

  if (threw(INTERRUPT))
    return {
      ...own,
      error: null,
      isPaused: true,
      call: call && { ...call, result: null, succeeded: false, waits: true },
    };
  if (threw(JUMP)) return { ...own, error: null, call: call && { ...call, result: null, succeeded: true } };
  if (call) return { ...own, call: withoutCommand(call) };
  const resume = resumeIn(span);
  return resume === null ? own : { ...own, task: messagesIn(resume, 'user'), isAnswer: true };
}

/** The span of the graph node that a model or a tool ran in. */
function nodeOf(leaf: SpanNode): SpanNode | undefined {
  const { graphNode } = leaf.operation;
  const isNode = ({ operation: { name } }: SpanNode): boolean =>
    graphNode === undefined ? INNER_NODE.test(name) : name === graphNode;
  let node = leaf.parent;
  for (let height = 0; node && !isNode(node); node = node.parent)
    if (node.operation.role === 'tool' || node.operation.role === 'model' || ++height > HIGHEST_CLIMB)
      return undefined;
  // Without LangGraph's metadata, only a graph's own name tells it from other spans called "agent".
  if (graphNode === undefined && !(node?.parent && isInGraph(node.parent))) return undefined;
  return node ?? undefined;
}

function isInGraph(node: SpanNode): boolean {
  let above: SpanNode | null = node;
  for (let height = 0; above && height < HIGHEST_CLIMB; height++, above = above.parent)
    if (UNNAMED_GRAPH.test(above.operation.name) || UNNAMED_GRAPH.test(above.operation.agent ?? ''))
      return true;
  return false;
}

/** The node of an outer graph that ran this graph. */
function outerNodeOf(graph: SpanNode): SpanNode | undefined {
  let node = graph.parent;
  while (node && node.operation.role === null && PLUMBING.test(node.operation.name)) node = node.parent;
  const { role, name, graphNode } = node?.operation ?? {};
  const isNode = node?.parent && (graphNode === undefined ? isInGraph(node.parent) : name === graphNode);
  return node && isNode && role !== 'tool' && !INNER_NODE.test(name ?? '') ? node : undefined;
}

/** Work that is handed to a team goes to whichever of its agents starts. */
function transferToTeams(nodes: readonly SpanNode[]): void {
  const toolsFor = (wanted: string): string[] =>
    nodes.flatMap(({ operation: { role, name, agent } }) =>
      role === wanted ? `transfer_to_${agentKey(agent ?? name)}` : [],
    );
  const [teams, agents] = [new Set(toolsFor('team')), new Set(toolsFor('agent'))];
  for (const { call } of nodes.map(({ operation }) => operation))
    if (call && teams.has(call.tool) && !agents.has(call.tool))
      call.transfer = {
        to: null,
        text: messageIn(Object.keys(fieldsOf(call.args)).length > 0 ? call.args : ''),
        context: 'shared',
        returns: false,
      };
}

/**
 * A graph whose nodes call a model and tools is one agent, named by itself or by the node that runs it. A graph that runs
 * such graphs, or has nodes named as agents, is a team, and each of its nodes that calls a model is an agent.
 */
function arrange(nodes: SpanNode[]): void {
  const graphs = new Map<SpanNode, Map<SpanNode, boolean>>();
  const receivers = new Set<string>();
  for (const leaf of nodes) {
    const { role, call } = leaf.operation;
    if (call?.tool.startsWith('transfer_to_'))
      receivers.add(agentKey(call.tool.slice('transfer_to_'.length)));
    const node = role === 'model' || role === 'tool' ? nodeOf(leaf) : undefined;
    if (!node?.parent) continue;
    const members = graphs.get(node.parent) ?? new Map<SpanNode, boolean>();
    graphs.set(node.parent, members.set(node, members.get(node) || role === 'model'));
  }

  const teams = new Set([...graphs.keys()].map((graph) => outerNodeOf(graph)?.parent));
  const mark = ({ operation }: SpanNode, own: Partial<Operation>): void => void Object.assign(operation, own);
  for (const [graph, members] of graphs) {
    const speakers = [...members].filter(
      ([{ operation }, speaks]) => speaks && !INNER_NODE.test(operation.name),
    );
    const isAgent = ([{ operation }]: [SpanNode, boolean]): boolean =>
      AGENT_NODE.test(operation.name) || receivers.has(agentKey(operation.name));
    if (teams.has(graph) || speakers.some(isAgent)) {
      teams.add(graph);
      for (const [node, speaks] of members)
        mark(node, { role: speaks ? 'agent' : null, agent: node.operation.name });
      continue;
    }
    for (const node of members.keys()) mark(node, { role: null });
    const outer = outerNodeOf(graph);
    const own =
      graph.operation.role === 'agent'
        ? (graph.operation.agent ?? graph.operation.name)
        : graph.operation.name;
    const name = UNNAMED_GRAPH.test(own) ? outer?.operation.name : own;
    if (outer) mark(outer, { role: null });
    // Traceloop may have put a span of its own around the graph.
    if (graph.parent?.operation.role === 'agent' && graph.parent.operation.agent === own)
      mark(graph.parent, { role: null });
    mark(graph, { role: 'agent', agent: name ?? 'agent', isUnnamed: name === undefined });
  }
  for (const team of teams) if (team) mark(team, { role: 'team' });
  transferToTeams(nodes);
  markActingNodes(nodes);
}

/** LangChain and LangGraph, as OpenInference, Traceloop, Langfuse and LangSmith record them. */
export const langchain: Producer = {
  read,
  arrange,
  reclassify: (message) => (SUMMARY.test(message.text) ? { ...message, role: 'agent' } : undefined),
};
