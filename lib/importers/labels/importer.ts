import { workImporter } from '@/lib/importers/work';
import { LABEL_FORMAT_VERSION, annotationSchema } from '@/lib/trace/annotation';

export const labels = workImporter('labels', 'label', LABEL_FORMAT_VERSION, annotationSchema);
