// Package simd has the loops that work on many agents at once: over columns of
// numbers, and over masks with a bit for each agent of a chunk.
//
// Each loop is written in plain Go, and that is its definition. Those that most
// conditions use have a twin in AVX2, which gives the same bits for everything
// but the payload of a NaN. The processor is asked once, at the start;
// GODEBUG=cpu.avx2=off chooses plain Go.
package simd
