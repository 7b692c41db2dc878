"""The equations of the random effects, whose matrix is A = Λ′Z′WZΛ + I for trial weights W.

A trial belongs to one group of each factor, so a factor's own part of A has a small block for each
group and nothing else. The largest factor is therefore eliminated group by group, and only the
other factors need a dense Cholesky factorisation. ``structure`` explains the symbols.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from scipy import linalg, sparse

from orthonet.stats.mixed.structure import Lambda, Structure, summed_over_groups

# A multiplication in a sparse product takes about as long as this many in a dense one.
_SPARSE_COST = 150
# The entries of a matrix that may be held dense (160 MB), and of a temporary one (8 MB).
_MOST_DENSE, _CHUNK = 20_000_000, 1_000_000


def elimination_costs(row_counts: np.ndarray, width: int) -> tuple[float, float]:
    """The multiplications in M′M if M is dense and if it is sparse, given its rows' nonzeros."""
    entries = len(row_counts) * width
    dense = float(entries) * width if entries <= _MOST_DENSE else np.inf
    return dense, _SPARSE_COST * float(np.square(row_counts, dtype=float).sum())


class CrossProducts:
    """Z′WZ in three parts: the largest factor's ``blocks``, its ``crossing`` with the other
    factors, and the ``others`` among themselves. After this, the number of trials costs nothing."""

    def __init__(self, structure: Structure, weights: np.ndarray | None = None) -> None:
        self.structure = structure
        largest, split = structure.largest, structure.largest.span.start
        own_columns = largest.columns
        other_rows = structure.z[:, :split].T.tocsr()
        if weights is not None:
            own_columns = weights[:, None] * own_columns
            other_rows.data *= weights[other_rows.indices]
        self.blocks = largest.by_group(structure.z.T @ own_columns)
        with_others = (other_rows @ structure.z).T.tocsr()
        self.others, self.crossing = with_others[:split], with_others[split:]
        dense_cost, sparse_cost = elimination_costs(np.diff(self.crossing.indptr), split)
        if dense_cost <= sparse_cost:
            self.crossing = self.crossing.toarray()


class Equations:
    """A at one θ, factorised. A LinAlgError means that θ is too large for the arithmetic."""

    def __init__(self, products: CrossProducts, lambda_: Lambda) -> None:
        self._products, self._structure = products, products.structure
        self._split = self._structure.largest.span.start
        self.lambda_ = lambda_
        self._template = template = lambda_.templates[-1]

        # The largest factor's part of A, group by group.
        roots = np.linalg.cholesky(template.T @ products.blocks @ template + np.eye(len(template)))
        inverse_roots = np.linalg.inv(roots)
        self._block_inverses = inverse_roots.swapaxes(1, 2) @ inverse_roots

        # What it leaves of the other factors' part: the Schur complement.
        self._remaining = products.others.toarray()
        self._remaining -= _blockwise_squares(inverse_roots @ template.T, products.crossing)
        schur = lambda_.transposed_times(lambda_.transposed_times(self._remaining).T)
        schur[np.diag_indices_from(schur)] += 1
        self._root = linalg.cholesky(schur.T, lower=True, overwrite_a=True, check_finite=False)

        pivots = np.r_[np.diagonal(roots, axis1=1, axis2=2).ravel(), np.diag(self._root)]
        self.log_determinant = 2 * float(np.log(pivots).sum())

    def solve(self, right: np.ndarray) -> np.ndarray:
        """A⁻¹ times a vector or a matrix."""
        columns = right.reshape(len(right), -1)
        crossing, width = self._products.crossing, columns.shape[1]
        largest = self._block_inverses @ self._structure.largest.by_group(columns)
        passed_on = crossing.T @ (self._template @ largest).reshape(-1, width)
        remainder = columns[: self._split] - self.lambda_.transposed_times(passed_on)
        others = linalg.cho_solve((self._root, True), remainder, check_finite=False)
        passed_back = (crossing @ self.lambda_.times(others)).reshape(largest.shape)
        largest -= self._block_inverses @ self._template.T @ passed_back
        return np.vstack([others, largest.reshape(-1, width)]).reshape(right.shape)

    def cross_product(self, effects: np.ndarray) -> np.ndarray:
        """Z′WZ times a matrix."""
        products, others = self._products, effects[: self._split]
        within = products.blocks @ self._structure.largest.by_group(effects)
        upper = products.others @ others + products.crossing.T @ effects[self._split :]
        lower = products.crossing @ others + within.reshape(-1, effects.shape[1])
        return np.vstack([upper, lower])

    def log_determinant_gradient(self) -> np.ndarray:
        """The derivatives by θ: twice the diagonal blocks of Z′WZΛA⁻¹, summed over groups."""
        scaled_inverse = self.lambda_.times(self._schur_inverse)
        by_template = [
            summed_over_groups(factor, self._remaining, scaled_inverse.T)
            for factor in self._structure.others
        ]
        del scaled_inverse  # It can be large, and the next step needs two more of its size.
        blocks, shared = self._products.blocks, self._shared_covariances
        unexplained = blocks - shared + blocks @ self._group_covariances @ shared
        by_template.append((unexplained @ self._template @ self._block_inverses).sum(axis=0))
        return 2 * self._structure.theta_gradient(by_template)

    def trial_variances(self) -> np.ndarray:
        """How uncertain the sum of each trial's random effects is: the diagonal of ZΛA⁻¹Λ′Z′."""
        largest, others = self._structure.largest, self._structure.others
        groups, own = largest.groups, largest.columns
        shrunk = np.einsum("tab,tb->ta", self._group_covariances[groups], own)
        variances = np.einsum("ta,ta->t", shrunk, own)
        if not others:
            return variances
        values = np.hstack([factor.columns for factor in others])
        places = np.hstack([factor.z_columns() for factor in others])
        among_others = self._others_covariance[places[:, :, None], places[:, None, :]]
        variances += np.einsum("ta,tab,tb->t", values, among_others, values)
        variances += np.einsum("ta,tab,tb->t", shrunk, self._shared_covariances[groups], shrunk)
        for first, _, covariances in self._crossing_chunks():
            trials = np.flatnonzero((first <= groups) & (groups < first + len(covariances)))
            between = covariances[groups[trials, None] - first, :, places[trials]]
            variances[trials] -= 2 * np.einsum(
                "ta,tab,tb->t", values[trials], between, shrunk[trials]
            )
        return variances

    @cached_property
    def _group_covariances(self) -> np.ndarray:
        """Of each group's effects in the largest factor, were the other factors' known."""
        return self._template @ self._block_inverses @ self._template.T

    @cached_property
    def _schur_inverse(self) -> np.ndarray:
        if not self._split:  # LAPACK refuses an empty matrix.
            return self._root
        inverse, _ = linalg.lapack.dpotri(self._root, lower=True)
        inverse += np.tril(inverse, -1).T
        return inverse.T

    @cached_property
    def _others_covariance(self) -> np.ndarray:
        """Of the other factors' effects, given the data."""
        return self.lambda_.times(self.lambda_.times(self._schur_inverse).T)

    @cached_property
    def _shared_covariances(self) -> np.ndarray:
        """For each group of the largest factor, what its sums inherit of that covariance."""
        chunks = self._crossing_chunks()
        return np.concatenate([product @ rows.swapaxes(1, 2) for _, rows, product in chunks])

    def _crossing_chunks(self) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
        """For some groups at a time: the first one's number, their rows of the crossing, and those
        times the others' covariance. Both are groups by effects by the others' effects."""
        largest = self._structure.largest
        width = largest.effect_count
        step = max(1, _CHUNK // max(1, width * self._split))
        for first in range(0, largest.group_count, step):
            rows = self._products.crossing[first * width : (first + step) * width]
            shape = (rows.shape[0] // width, width, self._split)
            yield (
                first,
                _dense(rows).reshape(shape),
                (rows @ self._others_covariance).reshape(shape),
            )


def _blockwise_squares(blocks: np.ndarray, matrix: np.ndarray | sparse.csr_array) -> np.ndarray:
    """M′M, where M is the matrix with each group's rows multiplied by that group's block."""
    if isinstance(matrix, np.ndarray):
        by_group = matrix.reshape(*blocks.shape[:2], matrix.shape[1])
        scaled = (blocks @ by_group).reshape(matrix.shape)
        return scaled.T @ scaled
    places = np.arange(len(blocks) + 1)
    scaled = sparse.bsr_array((blocks, places[:-1], places)).tocsr() @ matrix
    return (scaled.T @ scaled).toarray()


def _dense(matrix: np.ndarray | sparse.csr_array) -> np.ndarray:
    return matrix if isinstance(matrix, np.ndarray) else matrix.toarray()
