import { describeWith } from '../support/needs.js';

/** Debian's Chromium brings SwiftShader, a Vulkan driver that runs on the CPU. */
export const SOFTWARE_GPU = { VK_ICD_FILENAMES: '/usr/lib/chromium/vk_swiftshader_icd.json' };

/** A suite in which this process, its threads and its children find that WebGPU adapter and no other. */
export function describeOnGpu(needs: string[], name: string, suite: () => void) {
  Object.assign(process.env, SOFTWARE_GPU);
  return describeWith(['chromium', ...needs], name, suite);
}
