import { expose } from 'comlink';
import { residualRiskUnder } from './tally';

expose(residualRiskUnder);
