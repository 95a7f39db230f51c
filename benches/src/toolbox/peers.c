/* Each *_new copies its input into the peer's own types, which are never freed. Each *_run is what
 * is timed. Each *_read copies a byte of the result out, so that it can be checked against ours. */

#include <flint/fq_nmod.h>
#include <flint/nmod_mat.h>
#include <gf_complete.h>
#include <m4rie/m4rie.h>
#include <stdint.h>
#include <stdlib.h>

/* GF(256). The input is n rows of n coefficients and a right-hand side. */
typedef struct { mzed_t *system, *work; } m4rie_job;

void *m4rie_solve_new(const uint8_t *rows, size_t n) {
    m4rie_job *job = malloc(sizeof *job);
    gf2e *field = gf2e_init(0x11b);
    job->system = mzed_init(field, n, n + 1);
    job->work = mzed_init(field, n, n + 1);
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j <= n; j++) mzed_write_elem(job->system, i, j, *rows++);
    return job;
}

void m4rie_solve_run(m4rie_job *job) {
    mzed_copy(job->work, job->system);
    mzed_echelonize(job->work, 1);
}

uint8_t m4rie_solve_read(m4rie_job *job, size_t i) {
    return mzed_read_elem(job->work, i, job->work->ncols - 1);
}

/* GF(31), with the same input. */
typedef struct { nmod_mat_t a, b, x; } flint_job;

void *flint_solve_new(const uint8_t *rows, size_t n) {
    flint_job *job = malloc(sizeof *job);
    nmod_mat_init(job->a, n, n, 31);
    nmod_mat_init(job->b, n, 1, 31);
    nmod_mat_init(job->x, n, 1, 31);
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < n; j++) nmod_mat_entry(job->a, i, j) = *rows++;
        nmod_mat_entry(job->b, i, 0) = *rows++;
    }
    return job;
}

void flint_solve_run(flint_job *job) { nmod_mat_solve(job->x, job->a, job->b); }

uint8_t flint_solve_read(flint_job *job, size_t i) { return nmod_mat_entry(job->x, i, 0); }

/* GF(31)[t] modulo t^n - 3. The input is two elements of n coefficients. */
typedef struct { fq_nmod_ctx_t field; fq_nmod_t a, b, result; } flint_pair;

void *flint_pair_new(const uint8_t *coefficients, size_t n) {
    flint_pair *job = malloc(sizeof *job);
    nmod_poly_t modulus;
    nmod_poly_init(modulus, 31);
    nmod_poly_set_coeff_ui(modulus, n, 1);
    nmod_poly_set_coeff_ui(modulus, 0, 31 - 3);
    fq_nmod_ctx_init_modulus(job->field, modulus, "t");
    fq_nmod_init(job->a, job->field);
    fq_nmod_init(job->b, job->field);
    fq_nmod_init(job->result, job->field);
    for (size_t i = 0; i < n; i++) {
        nmod_poly_set_coeff_ui(job->a, i, coefficients[i]);
        nmod_poly_set_coeff_ui(job->b, i, coefficients[n + i]);
    }
    return job;
}

void flint_multiply_run(flint_pair *job) { fq_nmod_mul(job->result, job->a, job->b, job->field); }

void flint_invert_run(flint_pair *job) { fq_nmod_inv(job->result, job->a, job->field); }

uint8_t flint_pair_read(flint_pair *job, size_t i) { return nmod_poly_get_coeff_ui(job->result, i); }

/* GF(2^32), whose default modulus is ours. The input is a scalar and n elements, as bytes. */
typedef struct { gf_t field; uint32_t scalar; uint8_t *vector, *sum; int len; } region_job;

void *region_new(const uint8_t *bytes, size_t n) {
    region_job *job = malloc(sizeof *job);
    gf_init_easy(&job->field, 32);
    job->len = 4 * n;
    job->vector = aligned_alloc(64, job->len);
    job->sum = memset(aligned_alloc(64, job->len), 0, job->len);
    memcpy(&job->scalar, bytes, 4);
    memcpy(job->vector, bytes + 4, job->len);
    return job;
}

void region_run(region_job *job) {
    job->field.multiply_region.w32(&job->field, job->vector, job->sum, job->scalar, job->len, 1);
}

uint8_t region_read(region_job *job, size_t i) { return job->sum[i]; }
