const NOTES_HZ = [659, 880, 1319];
const NOTE_GAP_SECONDS = 0.07;
const RING_SECONDS = 0.5;

let audio;

/** Three rising notes. `volume` runs from 0 to 100. */
export function chime(volume) {
  audio ??= new AudioContext();
  NOTES_HZ.forEach((frequency, index) => {
    const start = audio.currentTime + index * NOTE_GAP_SECONDS;
    const note = new OscillatorNode(audio, { type: "triangle", frequency });
    const loudness = new GainNode(audio, { gain: 0 });
    loudness.gain.setValueAtTime(0, start);
    loudness.gain.linearRampToValueAtTime(0.003 * volume, start + 0.01);
    loudness.gain.exponentialRampToValueAtTime(0.0001, start + RING_SECONDS);
    note.connect(loudness).connect(audio.destination);
    note.start(start);
    note.stop(start + RING_SECONDS);
  });
}
