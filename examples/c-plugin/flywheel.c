/* A flywheel: it spins up on ElectricCharge, loses a little to friction, and gives the rest back.
 *
 * In this folder, with .dylib on macOS or .dll on Windows in place of .so:
 *
 *   mkdir -p plugins
 *   cc -std=c11 -O2 -Wall -Wextra -shared -fPIC -I../../sdk/include -o plugins/flywheel.so flywheel.c -lm
 *   crossfeed run vessels/buoy.toml --for 60
 */
#include <math.h>

#include "crossfeed.h"

typedef struct {
  double rate, inertia, half_life, energy;
  bool charging;
} Flywheel;

static void fixed_update(void *instance, cf_value part, double dt) {
  Flywheel *self = instance;
  self->energy *= pow(0.5, dt / self->half_life);
  double wanted = self->charging ? self->rate * dt : -fmin(self->rate * dt, self->energy);
  self->energy += cf_part_request(part, "ElectricCharge", wanted, NULL);
}

static void reverse(void *instance, cf_value part, cf_value arguments) {
  (void)part, (void)arguments;
  Flywheel *self = instance;
  self->charging = !self->charging;
}

/* One unit of ElectricCharge is a kilojoule. */
static void get_speed(void *instance, cf_value part, cf_value arguments) {
  (void)part, (void)arguments;
  Flywheel *self = instance;
  double radians_a_second = sqrt(2000 * self->energy / self->inertia);
  cf_reply(cf_number(radians_a_second * 30 / acos(-1)));
}

static const cf_definition FLYWHEEL = {
  .name = "Flywheel",
  .size = sizeof(Flywheel),
  .members = (const cf_member[]){
    CF_MEMBER(Flywheel, rate),
    CF_MEMBER(Flywheel, inertia),
    CF_MEMBER(Flywheel, half_life),
    CF_MEMBER(Flywheel, energy),
    CF_MEMBER(Flywheel, charging),
    {0},
  },
  .methods = (const cf_method[]){{"Reverse", reverse}, {"get_speed", get_speed}, {0}},
  .fixed_update = fixed_update,
};

CF_PLUGIN {
  cf_value fields = CF_MAP(
    CF_ENTRY("rate", CF_MAP(CF_ENTRY("default", 5), CF_ENTRY("min", 0), CF_ENTRY("units", "kW"))),
    CF_ENTRY("inertia", CF_MAP(CF_ENTRY("default", 2), CF_ENTRY("min", 0.001), CF_ENTRY("units", "kg m2"))),
    CF_ENTRY("half_life", CF_MAP(CF_ENTRY("default", 3600), CF_ENTRY("min", 1), CF_ENTRY("units", "s"))),
    CF_ENTRY("energy", CF_MAP(CF_ENTRY("default", 0), CF_ENTRY("min", 0), CF_ENTRY("persistent", CF_TRUE))),
    CF_ENTRY("charging", CF_MAP(CF_ENTRY("default", CF_TRUE), CF_ENTRY("persistent", CF_TRUE))),
    CF_ENTRY("speed", CF_MAP(CF_ENTRY("get", "get_speed"), CF_ENTRY("units", "rpm"))));
  cf_value events = CF_MAP(CF_ENTRY("Reverse", CF_MAP(CF_ENTRY("label", "Charge or discharge"))));
  cf_define(&FLYWHEEL, CF_MAP(CF_ENTRY("fields", fields), CF_ENTRY("events", events)));
}
