"""Finding velocity, k and the rest under any solver's names."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from wake_filters.core.arrays import STRESS_ORDERS, ArrayChoice, find
from wake_filters.core.errors import AmbiguousDataError, DataError, SettingError

SITES = 400
PARAVIEW, ROWS, ENSIGHT = STRESS_ORDERS


def covariances(seed, sites=SITES):
    """Stresses from eight random fluctuations a site, so each is physically possible."""
    rng = np.random.default_rng(seed)
    gusts = rng.normal(size=(sites, 8, 3)) * [1.0, 0.7, 0.5] * rng.uniform(0.2, 1, (sites, 1, 1))
    return np.einsum("nti,ntj->nij", gusts, gusts) / 8


def packed(tensors, order=PARAVIEW):
    return np.stack([tensors[:, "xyz".index(a), "xyz".index(b)] for a, b in order.split()], axis=1)


def split(names, rows):
    return dict(zip(names.split("|"), rows.T))


RNG = np.random.default_rng(0)
U = RNG.normal([8, 0, 0], 1, (SITES, 3))
OTHER = RNG.normal([8, 0, 0], 1, (SITES, 3))
TENSORS = covariances(1)
STRESS = packed(TENSORS)
RESOLVED = np.trace(TENSORS, axis1=1, axis2=2) / 2
SUBGRID = RESOLVED * RNG.uniform(0.02, 0.2, SITES)
TOTAL = RESOLVED + SUBGRID
RAW = packed(TENSORS + U[:, :, None] * U[:, None, :])
RMS = np.sqrt(STRESS[:, :3])
PRODUCTS = "uu|vv|ww|uv|vw|uw"


class Found:
    """One search, with its warnings and the number of looks that it took at the data."""

    def __init__(self, quantity, arrays, rows=slice(0, 5000), **choice):
        self.warnings, self.peeks = [], 0

        def peek(names):
            self.peeks += 1
            return {name: arrays[name][rows] for name in names}

        catalogue = {name: int(np.prod(array.shape[1:])) for name, array in arrays.items()}
        self.recipe = find(quantity, catalogue, peek, ArrayChoice(**choice), self.warnings.append)
        if self.recipe:
            self.column = self.recipe.column({name: arrays[name] for name in self.recipe.names})
            self.values = self.column[:]


class TestVelocity:
    @pytest.mark.parametrize(
        "name",
        [
            "U",
            "u",
            "Velocity",
            "VELOCITY",
            "velocity_",
            "UMean",
            "UAvg",
            "umean",
            "velocity_ra_one",
            " U (m/s)",
        ],
    )
    def test_a_vector_is_used_without_a_copy_or_a_look(self, name):
        found = Found("U", {name: U, "vorticity": OTHER})
        assert found.column is U
        assert (found.peeks, found.warnings) == (0, [])

    @pytest.mark.parametrize(
        "names",
        [
            "U|V|W",
            "u|v|w",
            "U|v|W",
            "ux|uy|uz",
            "Ux|Uy|Uz",
            "ucx|ucy|ucz",
            "u1|u2|u3",
            "U:0|U:1|U:2",
            "U_0|U_1|U_2",
            "U_X|U_Y|U_Z",
            "velocityx|velocityy|velocityz",
            "velocity_mean_box1x|velocity_mean_box1y|velocity_mean_box1z",
            "VelocityX|VelocityY|VelocityZ",
            "Velocity_x|Velocity_y|Velocity_z",
            "Velocity[i] (m/s)|Velocity[j] (m/s)|Velocity[k] (m/s)",
            "Velocity u [ m s^-1 ]| Velocity v [ m s^-1 ]| Velocity w [ m s^-1 ]",
            "X_VELOCITY|Y_VELOCITY|Z_VELOCITY",
            "X_VELOCITY_MEAN|Y_VELOCITY_MEAN|Z_VELOCITY_MEAN",
            "    x-velocity|    y-velocity|    z-velocity",
            "umean|vmean|wmean",
            "mean_u|mean_v|mean_w",
            "u_mean|v_mean|w_mean",
            "u [m/s]|v [m/s]|w [m/s]",
            "\ufeffU (m/s)| V (m/s)| W (m/s)",
            "u m/s|v m/s|w m/s",
        ],
    )
    def test_three_scalars(self, names):
        arrays = {**split("x|y|z", OTHER), **split("i|j|k", OTHER), **split(names, U)}
        found = Found("U", arrays)
        assert_array_equal(found.values, U)
        assert_array_equal(found.column[np.array([7, 2])], U[[7, 2]])
        assert (found.peeks, found.warnings) == (0, [])

    @pytest.mark.parametrize(
        ("wanted", "others"),
        [
            ({"U": U}, {"u": OTHER, "UMean": OTHER, "U_0": OTHER}),
            ({"U": U}, split("Ux|Ur|Ut", OTHER)),
            ({"Velocity": U}, split("X_VELOCITY|Y_VELOCITY|Z_VELOCITY", OTHER)),
            ({"UMean": U}, {"Umean": OTHER, "U_0": OTHER, "U": OTHER[:, 0]}),
            ({"UAvg": U}, {"Umean": OTHER, "velocity_ratio": OTHER, "velocity_resa_a": OTHER}),
            ({"UMean": U}, {"Momentum": OTHER}),
            (split("u|v|w", U), {"UMean": OTHER, "U": OTHER[:, 0]}),
            (split("ux|uy|uz", U), split("Ux|Ur|Ut", OTHER)),
            (split("U_x|U_y|U_z", U), split("Ux|Ur|Ut", OTHER)),
            (split("U:0|U:1|U:2", U), split("U_0:0|U_0:1|U_0:2", OTHER)),
            (split("UMean:0|UMean:1|UMean:2", U), split("Umean:0|Umean:1|Umean:2", OTHER)),
            (split("umean|vmean|wmean", U), split("u'|v'|w'", OTHER)),
            (split("u (mean)|v (mean)|w (mean)", U), split("u (rms)|v (rms)|w (rms)", OTHER)),
        ],
    )
    def test_lookalikes_lose(self, wanted, others):
        for arrays in ({**wanted, **others}, {**others, **wanted}):
            assert_array_equal(Found("U", arrays).values, U)

    @pytest.mark.parametrize(
        ("first", "second"),
        [("U", "Velocity"), ("UAvg", "UMean"), ("U, V, W", "u, v, w"), ("Ux, Uy, Uz", "u, v, w")],
    )
    def test_equal_choices_are_listed_as_they_can_be_typed(self, first, second):
        arrays = {}
        for name, rows in ((first, U), (second, OTHER)):
            arrays.update(split(name.replace(", ", "|"), rows) if "," in name else {name: rows})
        with pytest.raises(AmbiguousDataError, match=f"'{first}' or '{second}'.*VelocityArray"):
            Found("U", arrays)
        assert_array_equal(Found("U", arrays, velocity=first).values, U)
        assert_array_equal(Found("U", arrays, velocity=second).values, OTHER)

    def test_momentum_is_divided_by_density(self):
        density = np.linspace(0, 2, SITES)
        momentum = split("Momentum_x|Momentum_y|Momentum_z", U * density[:, None])
        with np.errstate(all="raise"):
            found = Found("U", {**momentum, "Density": density})
        assert np.isnan(found.values[0]).all()
        assert_allclose(found.values[1:], U[1:])

    @pytest.mark.parametrize(
        ("arrays", "zero"),
        [({"U": U[:, :2]}, 2), (split("u|v", U), 2), (split("u|w", U[:, ::2]), 1)],
    )
    def test_planar_data_gets_a_zero_component(self, arrays, zero):
        found = Found("U", arrays)
        assert_array_equal(found.values, U * (np.arange(3) != zero))
        assert f"{'xyz'[zero]} component is taken as zero" in found.warnings[0]

    def test_integers_become_floats(self):
        counts = np.arange(30, dtype=np.uint8).reshape(10, 3)
        for arrays in ({"U": counts}, split("u|v|w", counts)):
            assert_array_equal(Found("U", arrays).values - 200, counts.astype(int) - 200)

    def test_an_overwritten_x_component_is_pointed_out(self):
        found = Found("U", {**split("Ux|Uy|Uz", U), **split("Ur|Ut", OTHER)})
        assert "axial velocity" in found.warnings[0]

    @pytest.mark.parametrize("typed", ["wind_x", "WIND_X", "wind", "a, b, c", "A,B,C", " flow "])
    def test_typed_names(self, typed):
        arrays = {"U": OTHER, "flow": U, **split("wind_x|wind_y|wind_z", U), **split("a|b|c", U)}
        assert_array_equal(Found("U", arrays, velocity=typed).values, U)

    @pytest.mark.parametrize("typed", ["", "Uu", "p", "p, q, nope", "p,p,p", ",,q", "R", "_"])
    def test_no_velocity_is_an_error_with_the_remedy(self, typed):
        arrays = {"flow": U, "p": TOTAL, "q": TOTAL, "R": STRESS}
        with pytest.raises(DataError, match=r"('flow' \(3 components\)|twice).*Set VelocityArray"):
            Found("U", arrays, velocity=typed)


class TestTke:
    @pytest.mark.parametrize(
        "name",
        [
            "k",
            "tke",
            "TKE",
            "Tke",
            "kMean",
            "turbulent_ke",
            "turkin1",
            "turb-kinetic-energy",
            "Turb Kinetic Energy",
            "Turb_Kin_Energy",
            "TurbulentEnergyKinetic",
            "Turbulent Kinetic Energy (J/kg)",
            " k [m2/s2]",
            "momentumTransport:k",
            "turbulenceProperties:kMean",
            "kResolved",
        ],
    )
    def test_one_scalar_is_used_without_a_copy_or_a_look(self, name):
        found = Found("k", {"U": U, name: TOTAL, "TKE_M1": SUBGRID})
        assert found.column is TOTAL
        assert (found.peeks, found.warnings) == (0, [])

    @pytest.mark.parametrize(
        "arrays",
        [
            {"k": SUBGRID, "UPrime2Mean": STRESS},
            {"k": SUBGRID, "UPrime2Mean": STRESS, "R": STRESS / 9},
            {"k": SUBGRID, "UPrime2Mean": TENSORS.reshape(-1, 9)},
            {"k": 2 * SUBGRID, "kMean": SUBGRID, "UPrime2Mean": STRESS},
            {"k": SUBGRID, "UMean": U, "kResolved": RESOLVED, "UPrime2Mean": STRESS},
            {"k": SUBGRID, **{f"UPrime2Mean:{i}": STRESS[:, i] for i in range(6)}},
            {"k": SUBGRID, **{f"UPrime2Mean_{i}": TENSORS[:, i // 3, i % 3] for i in range(9)}},
            {"turbulenceProperties:k": SUBGRID, "UPrime2Mean": packed(TENSORS, ROWS)},
            {"kSGS": 2 * SUBGRID, "kSGSmean": SUBGRID, "kResolved": RESOLVED, "Rmean": STRESS},
            {"kSGS": 0.9 * TOTAL, "kResolved": 0.1 * TOTAL},
            {"k": 0.45 * TOTAL, "kResolved": 0.55 * TOTAL},
            {"R": STRESS * (SUBGRID / RESOLVED)[:, None], "UPrime2Mean": STRESS},
            {
                "tke": SUBGRID,
                **{f"velocity_reynolds_stress_a{i}": packed(TENSORS, ROWS)[:, i] for i in range(6)},
                **{f"velocity_stress_a{i}": RAW[:, i] for i in range(6)},
            },
            {
                "turbulent_ke": SUBGRID,
                "resolved_turbulent_ke": 3 * TOTAL,
                "reynolds_stress": packed(TENSORS, ROWS),
                "resolved_stress": RAW,
            },
            {"TKE": SUBGRID, **split("X_VELOCITY_RMS|Y_VELOCITY_RMS|Z_VELOCITY_RMS", RMS)},
            {"e": SUBGRID, **split(PRODUCTS, STRESS)},
            {"k": TOTAL, "UPrime2Mean": STRESS},
            {"k": TOTAL, "turbulenceProperties:k": SUBGRID, "UPrime2Mean": STRESS},
            {"k": TOTAL, "kResolved": RESOLVED * RNG.uniform(0.6, 1.4, SITES)},
            {"k": TOTAL, "R": STRESS * 5},
            {"k": TOTAL, "K": (U**2).sum(axis=1) / 2, "e": SUBGRID, "kMean": SUBGRID},
            {"k": SUBGRID, "kTotal": TOTAL},
            {"tke": TOTAL, **split(PRODUCTS, STRESS * (TOTAL / RESOLVED)[:, None])},
            {"tke": TOTAL, **split("i|j|k", np.indices((3, SITES))[1].T)},
            {"k": TOTAL, **split("i|j", np.indices((2, SITES))[1].T)},
            {"K": TOTAL},
        ],
        ids=lambda arrays: " ".join(list(arrays)[:4]),
    )
    def test_each_part_counts_once(self, arrays):
        found = Found("k", {"U": U, **arrays})
        assert_allclose(found.values, TOTAL)
        assert not found.warnings

    @pytest.mark.parametrize(
        "arrays",
        [
            {"UPrime2Mean": STRESS},
            {"Rij": packed(TENSORS, ENSIGHT)},
            split("uu|vv|ww", STRESS),
            split("mean_upup|mean_vpvp|mean_wpwp|mean_upvp", STRESS),
            split("u'u' (m2/s2)|v'v' (m2/s2)|w'w' (m2/s2)", STRESS),
            split("RUU|RVV|RWW|RUV|RVW|RUW", STRESS),
            split("|".join(f"ReynoldsStress{part}" for part in PARAVIEW.upper().split()), STRESS),
            split("u_rms|v_rms|w_rms", RMS),
        ],
        ids=lambda arrays: next(iter(arrays)),
    )
    def test_stresses_alone_give_k(self, arrays):
        assert_allclose(Found("k", {"U": U, **arrays}).values, RESOLVED)

    @pytest.mark.parametrize(
        ("arrays", "warning"),
        [
            ({"TKE_M1": TOTAL, "resolved_turbulent_ke": TOTAL, "resolved_stress": RAW}, ""),
            (split("uumean|vvmean|wwmean", RAW), ""),
            (split("uu_product|vv_product|ww_product", RAW), ""),
            (split("I|J|K", np.indices((3, SITES))[1].T * 1.0), ""),
            (split(PRODUCTS, RAW), "raw products"),
            ({"K": (U**2).sum(axis=1) / 2}, "mean flow's energy"),
            ({"e": np.full(SITES, 2e5)}, "mean flow's energy"),
            ({"ReynoldsStress": -STRESS}, "negative"),
        ],
    )
    def test_lookalikes_are_not_k(self, arrays, warning):
        found = Found("k", {"U": U, **arrays})
        assert found.recipe is None
        assert [warning in said for said in found.warnings] == [True] * bool(warning)

    def test_a_part_of_k_comes_with_a_warning(self):
        assert "only the subgrid part" in Found("k", {"kSGS": SUBGRID}).warnings[0]
        planar = Found("k", split("uu|vv", STRESS))
        assert_allclose(planar.values, RESOLVED - TENSORS[:, 2, 2] / 2)
        assert "leaves out one direction" in planar.warnings[0]

    def test_equal_choices_are_listed(self):
        with pytest.raises(AmbiguousDataError, match=r"'k' or 'tke'.*TKEArray"):
            Found("k", {"k": TOTAL, "tke": SUBGRID})

    def test_either_of_two_sets_of_stresses_can_be_typed_as_listed(self):
        arrays = {**split("uu|vv|ww", STRESS), **split("upup|vpvp|wpwp", 2 * STRESS)}
        with pytest.raises(AmbiguousDataError, match="'uu, vv, ww'"):
            Found("k", arrays)
        assert_allclose(Found("k", arrays, tke="uu, vv, ww").values, RESOLVED)

    @pytest.mark.parametrize(
        ("typed", "expected", "warns"),
        [
            ("k", SUBGRID, True),
            ("mine", TOTAL, False),
            ("uprime2mean", RESOLVED, False),
            ("k + UPrime2Mean", TOTAL, False),
        ],
    )
    def test_a_typed_name_is_used_as_typed(self, typed, expected, warns):
        found = Found("k", {"k": SUBGRID, "mine": TOTAL, "UPrime2Mean": STRESS}, tke=typed)
        assert_allclose(found.values, expected)
        assert ["subgrid" in said for said in found.warnings] == [True] * warns

    def test_a_typed_name_gets_round_an_unreadable_tensor(self):
        assert Found("k", {"k": TOTAL, "UPrime2Mean": -STRESS}, tke="k").column is TOTAL

    @pytest.mark.parametrize("typed", ["nope", "U", "k +"])
    def test_an_unknown_name_lists_the_arrays(self, typed):
        with pytest.raises(DataError, match=r"TKEArray names.*'k'"):
            Found("k", {"U": U, "k": TOTAL}, tke=typed)

    @pytest.mark.parametrize("typed", ["None", "none"])
    def test_none_turns_k_off(self, typed):
        assert Found("k", {"k": TOTAL}, tke=typed).recipe is None

    @pytest.mark.parametrize(
        ("stress", "rows"),
        [
            (STRESS, slice(None)),
            (STRESS, slice(0)),
            (0 * STRESS, slice(None)),
            (np.nan * STRESS, slice(None)),
            (RNG.normal(0, 1e-14, (SITES, 6)), slice(None)),
        ],
    )
    def test_an_empty_first_step_reads_like_the_rest(self, stress, rows):
        found = Found("k", {"k": SUBGRID, "UPrime2Mean": stress}, rows)
        assert found.recipe.description == "k + half the trace of UPrime2Mean (xx yy zz xy yz xz)"


class TestStress:
    @pytest.mark.parametrize("order", STRESS_ORDERS)
    @pytest.mark.parametrize("seed", range(8))
    def test_the_order_is_found_in_spoilt_data(self, order, seed):
        rng = np.random.default_rng(seed)
        tensors = covariances(seed, 3000) * 10 ** rng.uniform(-4, 4)
        tensors[:15, 1, 1] *= -1
        tensors[20:30] = np.nan
        tensors[1500:] = rng.normal(0, 1e-13, (1500, 3, 3))
        arrays = {"Rij": packed(tensors, order).astype(np.float32)}
        found = Found("stress", arrays)
        assert_array_equal(found.values, packed(tensors).astype(np.float32))
        assert order in found.recipe.description
        half_trace = np.trace(tensors[:1500], axis1=1, axis2=2) / 2
        assert_allclose(Found("k", arrays).values[:1500], half_trace, rtol=1e-3)

    def test_the_resolved_stress_is_preferred_and_not_copied(self):
        arrays = {"R": STRESS / 9, "UPrime2Mean": STRESS}
        assert Found("stress", arrays).column is STRESS
        assert Found("stress", arrays, tke="R").column is arrays["R"]

    def test_named_and_nine_components_need_no_order(self):
        for arrays in (split(PRODUCTS, STRESS), {"R": TENSORS.reshape(-1, 9)}):
            assert_array_equal(Found("stress", arrays, stress_order=ROWS).values, STRESS)

    def test_normal_stresses_are_not_a_tensor(self):
        assert Found("stress", split("uu|vv|ww", STRESS)).recipe is None

    def test_paraviews_labels_give_way_to_the_data(self):
        labels = "|".join(f"UPrime2Mean_{part}" for part in PARAVIEW.upper().split())
        assert_array_equal(Found("stress", split(labels, packed(TENSORS, ROWS))).values, STRESS)

    def test_the_user_is_asked_only_if_the_result_would_differ(self):
        shears_unclear = np.array([[3, 2, 1, 0, 0.1, 0.2]])
        assert Found("k", {"Rij": shears_unclear}).values == [3]
        assert Found("stress", {"UPrime2Mean": shears_unclear}).column is shears_unclear
        with pytest.raises(AmbiguousDataError, match="StressOrder"):
            Found("stress", {"Rij": shears_unclear})

    def test_a_typed_order_settles_what_the_data_cannot(self):
        arrays = {"UPrime2Mean": np.array([[9, 1, 1, 1, 0.2, 2]])}
        with pytest.raises(AmbiguousDataError, match="StressOrder"):
            Found("k", arrays)
        found = Found("k", arrays, stress_order="XX, XY, XZ, YY, YZ, ZZ")
        assert (found.values, found.peeks) == ([6], 0)

    def test_a_tensor_that_is_no_stress_is_refused(self):
        with pytest.raises(AmbiguousDataError, match="no known order"):
            Found("k", {"UPrime2Mean": -STRESS})


class TestOtherQuantities:
    @pytest.mark.parametrize(
        ("quantity", "name"),
        [
            ("p", "P"),
            ("p", "Pressure [Pa]"),
            ("nut", "muT"),
            ("Q", "Q Criterion"),
            ("Lambda2", "lambda2"),
            ("T", "T"),
            ("epsilon", "Epsilon"),
        ],
    )
    def test_scalars(self, quantity, name):
        assert Found(quantity, {"U": U, name: TOTAL}).column is TOTAL
        assert Found(quantity, {"U": U}).recipe is None

    def test_vorticity(self):
        assert_array_equal(Found("vorticity", split("vort_x|vort_y|vort_z", U)).values, U)
        assert Found("vorticity", {"omega": TOTAL}).recipe is None

    def test_a_vector_is_not_a_scalar(self):
        with pytest.raises(DataError, match="3 components"):
            Found("UMean", {"UMean": U})


@pytest.mark.parametrize("setting", [{"stress_order": "xx yy"}, {"velocity": 3}, {"tke": None}])
def test_bad_settings_are_refused(setting):
    with pytest.raises(SettingError, match=r"StressOrder|VelocityArray|TKEArray"):
        ArrayChoice(**setting)


def test_any_catalogue_gives_the_right_shape_or_a_clear_error():
    rng = np.random.default_rng(2)
    pool = "U u V v W w U:0 U:1 U:2 k K e i j tke uu vv ww R UPrime2Mean kResolved _ [m/s] İ ( p"
    shapes = {"U": (SITES, 3), "k": (SITES,), "stress": (SITES, 6), "p": (SITES,)}
    results = 0
    for _ in range(200):
        arrays = {
            str(name): rng.random((SITES, *[(), (), (), (2,), (3,), (4,), (6,)][rng.integers(7)]))
            for name in rng.choice(pool.split(), rng.integers(14), replace=False)
        }
        for quantity, shape in shapes.items():
            try:
                found = Found(quantity, arrays, slice(rng.choice([0, 1, 50])))
            except DataError:
                continue
            if found.recipe:
                assert found.values.shape == shape
                results += 1
    assert results > 100


class TestSimulations:
    @pytest.fixture
    def pyvista(self):
        return pytest.importorskip("pyvista")

    def test_parts_add_up_to_the_total_on_the_plane(self, data, pyvista):
        fields = dict(pyvista.read(data / "dtu10mw/all-fields/hub_003.vtp").cell_data)
        total = pyvista.read(data / "dtu10mw/plane/hub_107.vtp")["k"]
        assert_allclose(Found("k", fields, slice(None, None, 7)).values, total, atol=1e-3)
        assert Found("k", {**fields, "k": total}, slice(None, None, 7)).column is total

    def test_parts_add_up_to_the_total_in_the_openfoam_case(self, data, pyvista):
        reader = pyvista.OpenFOAMReader(data / "dtu10mw/openfoam/case.foam")
        reader.cell_to_point_creation = False
        reader.set_active_time_value(reader.time_values[-1])
        fields = dict(reader.read()["internalMesh"].cell_data)
        total = pyvista.read(data / "dtu10mw/volume.vtu")["k"]
        assert_allclose(Found("k", fields, slice(None, None, 97)).values, total, atol=2e-3)

    def test_modelled_stresses_are_not_added_to_their_own_k(self, data, pyvista):
        fields = dict(pyvista.read(data / "ellipsys-hubplane/ke.vtr").point_data)
        assert Found("U", fields).recipe.names == ("U", "V", "W")
        assert Found("k", fields).recipe.names == ("tke",)

    @pytest.mark.parametrize("order", STRESS_ORDERS)
    def test_negative_normal_stresses_do_not_hide_the_order(self, data, pyvista, order):
        plane = pyvista.read(data / "ellipsys-hubplane/ke.vtr")
        names = order.translate(str.maketrans("xyz", "uvw")).split()
        found = Found("k", {"Rij": np.stack([plane[name] for name in names], axis=1)})
        assert_allclose(found.values, plane["tke"], atol=1e-6)

    def test_a_mean_field_with_no_k(self, data, pyvista):
        fields = dict(pyvista.read(data / "sowfa-3d-yaw/mean.vti").point_data)
        assert Found("U", fields).recipe.names == ("UAvg",)
        assert Found("k", fields).recipe is None
