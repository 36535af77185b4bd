// The SwiftUI side of probe.mm.

import AppKit
import SwiftUI

public typealias Recorder = @convention(c) (UnsafePointer<CChar>) -> Void

struct Probe: View {
  let recorder: Recorder
  @State var name = ""
  @State var volume = 50.0

  func record(_ event: [String: Any]) {
    let json = try! JSONSerialization.data(withJSONObject: event)
    String(decoding: json, as: UTF8.self).withCString { recorder($0) }
  }

  var pad: some View {
    Color(red: 0, green: 200.0 / 255.0, blue: 200.0 / 255.0)
      .frame(width: 400, height: 160)
      .onTapGesture(count: 2) { record(["kind": "double_click"]) }
      .onTapGesture { record(["kind": "click"]) }
      .simultaneousGesture(DragGesture().onEnded { _ in record(["kind": "drag"]) })
      .accessibilityElement()
      .accessibilityLabel("Pad")
      .accessibilityAddTraits(.isImage)
  }

  var body: some View {
    VStack(alignment: .leading) {
      pad
      TextField("", text: $name).accessibilityLabel("Name")
      Slider(value: $volume, in: 0...100).accessibilityLabel("Volume")
      Button("OK") { record(["kind": "press", "name": "OK"]) }
      Button("Shortcut") { record(["kind": "chord", "chord": "ctrl+l"]) }
        .keyboardShortcut("l", modifiers: .control)
    }
    .padding()
    .onChange(of: name) { record(["kind": "change", "name": "Name", "value": name]) }
    .onChange(of: volume) { record(["kind": "change", "name": "Volume", "value": volume]) }
  }
}

@MainActor
@_cdecl("MakeSwiftUiProbe")
public func makeSwiftUiProbe(_ recorder: Recorder) -> UnsafeMutableRawPointer {
  Unmanaged.passRetained(NSHostingView(rootView: Probe(recorder: recorder))).toOpaque()
}
