"""What solvers call each quantity.

A table is a tuple of tiers, best first, and the names in one tier are equally good. Separators and
units do not count. A set of scalars goes by its stem: `velocity` for `velocityx`, `VELOCITY` for
`X_VELOCITY`, and the first name itself for `u v w` and `uu vv ww`.
"""

from __future__ import annotations

Table = tuple[tuple[str, ...], ...]


def _table(*tiers: str) -> Table:
    return tuple(tuple(tier.split()) for tier in tiers)


def _scoped(name: str) -> str:
    """OpenFOAM's names for a field that is written by the turbulence model."""
    return f"turbulenceProperties:{name} momentumTransport:{name}"


VELOCITY = _table("U Velocity velocity VELOCITY vel uc Velocity_u u_velocity UVel vel_u")
# As a vector `u` gives way to `U`, but `u v w` is as good as `U V W`.
EXACT_AS_SCALARS = ("u",)
MOMENTUM = _table("Momentum")
DENSITY = _table("Density rho")
MEAN_VELOCITY = _table(
    "UMean UAvg velocity_mean velocity_mean_* velocity_ra_* VELOCITY_MEAN mean_velocity "
    "MeanVelocity Mean_of_Velocity mean_u u_mean u_avg avg_u Ubar <u>",
    # ParaView's Temporal Statistics.
    "U_average Velocity_average",
)
VELOCITY_RMS = _table(
    "VELOCITY_RMS rms_velocity rmse_velocity URMS u_rms rms_u u'_rms u_std std_u sigma_u "
    "U_stddev Velocity_stddev"
)

TOTAL_K = _table("kTotal k_tot total_k tke_total total_tke")
RESOLVED_K = _table("kResolved tke_resolved resolved_tke")
# These may be the total or only the modelled part.
PLAIN_K = _table(
    "k tke TKE turbulent_ke turkin1 turb_kinetic_energy Turb_Kinetic_Energy Turb_Kin_Energy "
    "TurbulentKineticEnergy TurbulenceKineticEnergy TurbulentEnergyKinetic",
    "e",
)
MEAN_K = _table("kMean kAvg k_average mean_k tke_mean tke_mean_* mean_tke turbulent_ke_ra_*")
# These are never more than the modelled part.
_SUBGRID_K = "kSGS tke_sgs sgs_tke subgrid_kinetic_energy"
MODELLED_K = _table(_scoped("k"), _SUBGRID_K)
MEAN_MODELLED_K = _table(f"{_scoped('kMean')} kSGSmean")
SUBGRID_K = _table(f"{_SUBGRID_K} kSGSmean e")
# Elsewhere these are the internal energy and the mean flow's kinetic energy.
DOUBTFUL_K = ("e", "E", "K")

# Raw products (`velocity_stress_*`, `resolved_stress`, `uumean`, `uu_product`) are in no table.
RESOLVED_STRESS = _table("UPrime2Mean uuPrime2 velocity_reynolds_stress velocity_reynolds_stress_*")
# These may be resolved or modelled, raw, or of the opposite sign.
PLAIN_STRESS = _table("reynolds_stress ReynoldsStress uu upup mean_upup upup_mean u'u' <u'u'>")
MODELLED_STRESS = _table("R Rij RUU uu_reynolds_stress", _scoped("R"), "RMean Rmean sfs_stress")
# The one solver that writes the EnSight order uses none of these names.
NEVER_ENSIGHT_ORDER = RESOLVED_STRESS + _table(f"R RMean {_scoped('R')} sfs_stress reynolds_stress")

VORTICITY = _table("vorticity Vorticity vort", "omega", "vorticityMean")
SCALARS = {
    "p": _table("p", "P pressure Pressure PRESSURE StaticPressure pp", "p_rgh", "pMean pAvg"),
    "nut": _table(
        "nut nuSgs",
        _scoped("nut"),
        "turbulent_viscosity TurbulentViscosity Turb_Viscosity viscosity_turb Eddy_Viscosity "
        "ViscosityEddy muT MU_TURB mu_turb km vicwwu",
        "nutMean nuSGSmean",
    ),
    "Q": _table("Q_Criterion critq", "Q"),
    "Lambda2": _table("Lambda2", "Lambda2_Criterion"),
}
