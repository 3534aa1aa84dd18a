const AUDIO_NAME =
  /\.(wave?|rf64|bwf|w64|flac|mp[234]|og[ga]|opus|spx|aif[fc]?|sph|nist|wv[12]?|m4[ab]|aac|amr|au|snd|caf|wma|ape|ac3|gsm|webm|mk[av]|mov|avi|3gp)$/i;

/** For choosing among a folder's files. How a file is decoded depends on its content alone. */
export function hasAudioName(path: string): boolean {
  return AUDIO_NAME.test(path);
}
