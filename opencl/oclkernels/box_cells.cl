// SPDX-License-Identifier: Apache-2.0
//
// A grid of square cells over the page, in which kernels look up the boxes near a blob. Each box is
// listed in the cells that it covers. `entries` holds all the lists, cell after cell, and `firsts`
// says where each begins. There is no kernel here, and the code for the CPU compiles this file too,
// as C++.

#ifndef __cplusplus
// Some functions of this file and the next are for the host, or for other stages.
#pragma clang diagnostic ignored "-Wunused-function"
#define TESSOCL_INLINE inline
#endif

// A cell's entries are in the order of their boxes, and a row's cells follow each other.
struct CellEntry {
  struct TessOclBox box;
  int tag;  // The box's number, shifted past two flags.
};

enum { kLeftmostCell = 1, kLowestCell = 2, kTagShift = 2 };

struct BoxCells {
  struct TessOclGrid grid;
  ulong reciprocal;
  global const int* firsts;
  global const struct CellEntry* entries;
};

static inline struct BoxCells CellsOf(struct TessOclGrid grid, global const int* firsts,
                                      global const struct CellEntry* entries) {
  const struct BoxCells cells = {grid, ((ulong)1 << 32) / (ulong)grid.cell_size + 1, firsts,
                                 entries};
  return cells;
}

// The product gives the exact quotient of any two numbers of 16 bits.
static inline int CellAlong(const struct BoxCells* cells, int offset, int count) {
  return min((int)((ulong)max(offset, 0) * cells->reciprocal >> 32), count - 1);
}

static inline int ColumnAt(const struct BoxCells* cells, int x) {
  return CellAlong(cells, x - cells->grid.left, cells->grid.columns);
}

static inline int RowAt(const struct BoxCells* cells, int y) {
  return CellAlong(cells, y - cells->grid.bottom, cells->grid.rows);
}

static inline int FirstIn(const struct BoxCells* cells, int column, int row) {
  return cells->firsts[row * cells->grid.columns + column];
}

// Tesseract's coordinates wrap around at 16 bits.
static inline int Wrapped(int coordinate) {
  return ((coordinate + 32768) & 65535) - 32768;
}

#ifndef __cplusplus
// A kernel's `arrays` are what CellLists::Upload has sent. Their first words say where each starts.
#define PARAMETERS(type) ((global const struct type*)(arrays + arrays[0]))
#define RECORDS(type) ((global const struct type*)(arrays + arrays[1]))
#define FIRSTS ((global const int*)(arrays + arrays[2]))
#define ENTRIES ((global const struct CellEntry*)(arrays + arrays[3]))
#endif
