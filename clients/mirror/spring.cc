#include "clients/mirror/spring.h"

#include <algorithm>
#include <cmath>
#include <complex>

namespace backseat::mirror {
namespace {

constexpr double kRestDistance = 0.5;
constexpr double kRestSpeed = 10;

// The motion is a sum of e^(rate * t) for the two rates -damping / 2 plus and minus this.
std::complex<double> Spread(Spring spring) {
  return std::sqrt(std::complex((spring.damping * spring.damping / 4) - spring.stiffness));
}

}  // namespace

Spring SpringFor(int index, Gait gait) {
  const bool dragging = gait == Gait::kDragging;
  if (index == 0) return dragging ? Spring{900, 55} : Spring{320, 42};
  const Spring base = dragging ? Spring{260, 32} : Spring{150, 30};
  const double slack = std::abs(index) * (1 + (0.45 * std::abs(index)));
  return {base.stiffness / (1 + (0.18 * slack)), base.damping / (1 + (0.08 * slack))};
}

Motion Advance(Motion motion, double target, Spring spring, double seconds) {
  const double decay = spring.damping / 2;
  const std::complex<double> spread = Spread(spring);
  const std::complex<double> slow = std::exp((spread - decay) * seconds);
  const std::complex<double> fast = std::exp((-spread - decay) * seconds);
  const double even = (slow + fast).real() / 2;
  const double odd =
      std::abs(spread) < 1e-6 ? seconds * even : ((slow - fast) / (2.0 * spread)).real();

  const double x = motion.position - target;
  const double v = motion.velocity;
  const double distance = (x * even) + ((v + (decay * x)) * odd);
  const double velocity = (v * even) - (((spring.stiffness * x) + (decay * v)) * odd);
  if (std::abs(distance) < kRestDistance && std::abs(velocity) < kRestSpeed) return {target, 0};
  return {target + distance, velocity};
}

Motion WithoutOvershoot(Motion motion, double target, Spring spring) {
  const double limit = (target - motion.position) * ((spring.damping / 2) + Spread(spring).real());
  motion.velocity = limit > 0 ? std::min(motion.velocity, limit) : std::max(motion.velocity, limit);
  return motion;
}

}  // namespace backseat::mirror
