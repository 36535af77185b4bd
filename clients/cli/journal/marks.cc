#include "clients/cli/journal/marks.h"

#include <algorithm>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "common/model/action_traits.h"

namespace backseat::cli {
namespace {

// `number` is 0 for the only step.
std::string Mark(const std::vector<ImagePoint>& points, const ImageRect& box, int number,
                 const v1::Image& image) {
  using absl::StrAppendFormat;
  const double radius = std::max({image.width(), image.height(), 300U}) / 45.0;
  std::string shapes;
  if (points.empty() && box.empty()) return shapes;
  if (!box.empty()) {
    StrAppendFormat(&shapes, R"(<rect x="%g" y="%g" width="%g" height="%g" rx="3"/>)", box.x, box.y,
                    box.width, box.height);
  }
  if (points.size() > 1) {
    shapes += R"(<polyline points=")";
    for (const ImagePoint point : points) absl::StrAppend(&shapes, point.x, ",", point.y, " ");
    StrAppendFormat(&shapes, R"("/><circle class="end" cx="%g" cy="%g" r="%g"/>)", points.back().x,
                    points.back().y, radius / 3);
  }
  const ImagePoint at = points.empty() ? box.Center() : points.front();
  StrAppendFormat(&shapes, R"(<circle cx="%g" cy="%g" r="%g"/>)", at.x, at.y, radius);
  if (number != 0) {
    StrAppendFormat(&shapes, R"(<text x="%g" y="%g" font-size="%g">%d</text>)", at.x, at.y,
                    radius * 1.3, number);
  }
  return shapes;
}

}  // namespace

std::string MarksOf(const v1::JournalEntry& entry, const v1::Image& image) {
  const auto& actions = entry.statement().actions();
  std::string marks;
  for (int i = 0; i < actions.size(); ++i) {
    const std::vector<ImagePoint> points = PointsOf(actions[i].action());
    const bool by_element = points.empty() && i < entry.result().steps_size();
    const auto box =
        by_element ? ImageRect::From(entry.result().steps(i).element().bounds()) : ImageRect();
    marks += Mark(points, box, actions.size() == 1 ? 0 : i + 1, image);
  }
  return marks;
}

std::string MarksOf(const v1::Proposal& proposal) {
  std::string marks;
  for (int number = 1; const v1::ProposedStep& step : proposal.steps()) {
    const int label = proposal.steps_size() == 1 ? 0 : number++;
    const v1::Image& image = proposal.observation().image();
    std::vector<ImagePoint> points;
    for (const v1::Point& point : step.points()) points.push_back(ImagePoint::From(point));
    if (step.elements().empty()) marks += Mark(points, {}, label, image);
    for (const v1::Element& element : step.elements()) {
      marks += Mark(points, ImageRect::From(element.bounds()), label, image);
    }
  }
  return marks;
}

std::string ImageShape(const v1::Image& image, absl::string_view id) {
  return absl::StrFormat(
      R"(<image id="%s" width="%d" height="%d" href="data:image/%s;base64,%s"/>)", id,
      image.width(), image.height(), image.format() == v1::IMAGE_FORMAT_JPEG ? "jpeg" : "png",
      absl::Base64Escape(image.data()));
}

std::string MarkedPicture(const v1::Image& image, absl::string_view marks) {
  return absl::StrCat(
      absl::StrFormat(
          R"(<svg xmlns="http://www.w3.org/2000/svg" width="%1$d" height="%2$d" viewBox="0 0 %1$d %2$d">)",
          image.width(), image.height()),
      "<style>svg { --mark: #6d5dfc; font-family: sans-serif }", kMarkStyle, "</style>",
      ImageShape(image, "picture"), R"(<g class="marks">)", marks, "</g></svg>\n");
}

}  // namespace backseat::cli
