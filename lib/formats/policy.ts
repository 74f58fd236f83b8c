import { POLICY_FORMAT_VERSION, policySchema } from '@/lib/model/policy';
import { workImporter } from './work';

export const policies = workImporter('policy', 'policy', POLICY_FORMAT_VERSION, policySchema);
