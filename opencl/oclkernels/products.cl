// SPDX-License-Identifier: Apache-2.0
//
// Multiplies a layer's inputs by its matrix of weights, for the LSTMs and the softmax. In the
// kernel `multiply`, a work-group takes one time step, and a work-item computes one Quad at a time:
// four rows of the matrix for each unit of a block (see network.cl).
//
// A matrix is an array of Quads, `blocks` to a line: a line of biases, one of scales, then one for
// each word of the input.

#define BIASES(matrix, blocks) (matrix)
#define SCALES(matrix, blocks) ((matrix) + (blocks))
#define WEIGHTS(matrix, blocks) ((matrix) + 2 * (blocks))

#ifdef INTEGER

// dot4 adds the products of each lane's four int8 weights with four int8 values.
#if defined(PTX)
INLINE int dot4(int weights, int values, int sum) {
  int result;
  __asm__("dp4a.s32.s32 %0, %1, %2, %3;" : "=r"(result) : "r"(weights), "r"(values), "r"(sum));
  return result;
}
#elif LANES == 1
// Scalars, not a product of vectors: LLVM makes one instruction of this for AMD's GPUs, and
// NVIDIA's compiler makes faster code of it.
INLINE int dot4(int weights, int values, int sum) {
  const char4 a = as_char4(weights);
  const char4 b = as_char4(values);
  return sum + a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}
#else
#ifdef __AVX512BW__
typedef short short32 __attribute__((ext_vector_type(32)));

INLINE int16 dot4(int16 weights, int values, int16 sum) {
  const short32 a = __builtin_astype(weights, short32);
  const short32 b = __builtin_astype((int16)(values), short32);
  return sum + as_int16(__builtin_ia32_pmaddwd512(a >> 8, b >> 8)) +
         as_int16(__builtin_ia32_pmaddwd512((a << 8) >> 8, (b << 8) >> 8));
}
#else
// Multiplies 16-bit numbers and adds each pair.
INLINE int8 multiply_pairs(short16 a, short16 b) {
#ifdef __AVX2__
  return as_int8(__builtin_ia32_pmaddwd256(a, b));
#else
  return convert_int8(a.even) * convert_int8(b.even) + convert_int8(a.odd) * convert_int8(b.odd);
#endif
}

INLINE int8 half_dot4(short16 weights, short16 values) {
  return multiply_pairs(weights >> 8, values >> 8) +
         multiply_pairs((weights << 8) >> 8, (values << 8) >> 8);
}

INLINE int16 dot4(int16 weights, int values, int16 sum) {
  const short16 spread = as_short16((int8)(values));
  return sum + (int16)(half_dot4(as_short16(weights.lo), spread),
                       half_dot4(as_short16(weights.hi), spread));
}
#endif
#endif

INLINE void add_product(Quad* sums, const Quad* quad, word four) {
  EACH_ROW(row) {
    sums->row[row] = dot4(quad->row[row], four, sums->row[row]);
  }
}

// Integer sums are exact, so they may start with the bias or with a part computed earlier. Rows are
// padded to four words.
INLINE void add_products(Quad* sums, global const Quad* weights, uint blocks,
                         local const word* values, uint count) {
#if LANES == 1
#pragma unroll 4
#endif
  for (uint start = 0; start < count; start += 4) {
#pragma unroll
    for (uint i = 0; i < 4; ++i) {
      const Quad quad = weights[(start + i) * blocks];
      add_product(sums, &quad, values[start + i]);
    }
  }
}

#ifdef RESIDENT
// The same for the first terms, with loads ahead. Returns how many it has added. Without PTX's
// dot4, NVIDIA's compiler would unpack all those weights at once, and run out of registers.
INLINE uint add_products_ahead(Quad* sums, global const Quad* weights, uint blocks,
                               local const word* values, uint count) {
  if (count < AHEAD) {
    return 0;
  }
  Quad quads[AHEAD];
  EACH_AHEAD(i) {
    quads[i] = weights[i * blocks];
  }
  uint start = 0;
  for (; start + 2 * AHEAD <= count; start += AHEAD) {
    EACH_AHEAD(i) {
      add_product(sums, &quads[i], values[start + i]);
      quads[i] = weights[(start + AHEAD + i) * blocks];
    }
  }
  EACH_AHEAD(i) {
    add_product(sums, &quads[i], values[start + i]);
  }
  return start + AHEAD;
}
#endif

// IntSimdMatrix::MatrixDotVector.
INLINE void scale_sums(real results[4], const Quad* sums, const Quad* scales) {
  EACH_ROW(row) {
    results[row] = to_real(sums->row[row]) * as_real(scales->row[row]);
  }
}

#else

INLINE void add_product(Quad* sums, global const Quad* weights, float factor) {
  const Quad quad = *weights;
  EACH_ROW(row) {
    sums->row[row] = multiply_add(quad.row[row], (real)(factor), sums->row[row]);
  }
}

// Stock's DotProduct with DOT_LANES running sums, and then the bias, which `sums` holds.
INLINE void add_products(Quad* sums, global const Quad* weights, uint blocks,
                         local const word* values, uint count) {
  Quad lanes[DOT_LANES];
#pragma unroll
  for (int lane = 0; lane < DOT_LANES; ++lane) {
    EACH_ROW(row) {
      lanes[lane].row[row] = 0.0f;
    }
  }
  uint next = 0;
  for (; next + DOT_LANES <= count; next += DOT_LANES) {
#pragma unroll
    for (int lane = 0; lane < DOT_LANES; ++lane) {
      add_product(&lanes[lane], weights + (next + lane) * blocks, values[next + lane]);
    }
  }
  Quad total;
  EACH_ROW(row) {
#define L(lane) lanes[lane].row[row]
    total.row[row] = FOLD(L);
  }
  for (; next < count; ++next) {
    const Quad quad = weights[next * blocks];
    EACH_ROW(row) {
      total.row[row] = tail_multiply_add(quad.row[row], (real)(values[next]), total.row[row]);
    }
  }
  EACH_ROW(row) {
    sums->row[row] += total.row[row];
  }
}

INLINE void scale_sums(real results[4], const Quad* sums, const Quad* scales) {
  (void)scales;
  EACH_ROW(row) {
    results[row] = sums->row[row];
  }
}

#endif

// A work-group multiplies one row of `inputs` by the first `count` words of a matrix. The results
// are integer sums for an LSTM to go on with, or else (`finish`) floats.
kernel void multiply(LAUNCH, global const uint* model, uint offset, uint blocks,
                     global const word* inputs, uint stride, uint count, global Quad* results,
                     uint finish, local word* values) {
  const size_t step = group_number(first_group);
  global const Quad* matrix = (global const Quad*)(model + offset);
  EACH_OF_GROUP(i, count) {
    values[i] = inputs[step * stride + i];
  }
  synchronise();
  EACH_OF_GROUP(block, blocks) {
    Quad sums = BIASES(matrix, blocks)[block];
    add_products(&sums, WEIGHTS(matrix, blocks) + block, blocks, values, count);
    if (finish) {
      const Quad scales = SCALES(matrix, blocks)[block];
      real finished[4];
      scale_sums(finished, &sums, &scales);
      EACH_ROW(row) {
        store_block(finished[row], row, (global float*)(results + step * blocks + block));
      }
    } else {
      results[step * blocks + block] = sums;
    }
  }
  reach_end(tally, turns);
}
