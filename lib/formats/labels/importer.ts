import { workImporter } from '@/lib/formats/work';
import { LABEL_FORMAT_VERSION, annotationSchema } from '@/lib/model/annotation';

export const labels = workImporter('labels', 'label', LABEL_FORMAT_VERSION, annotationSchema);
