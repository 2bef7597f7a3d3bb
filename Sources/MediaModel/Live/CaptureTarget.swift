import HearthBase

/// What part of the desktop is shared.
package struct CaptureTarget: Sendable {
    /// A rectangle written as X11 writes it: `WIDTHxHEIGHT+X+Y`.
    package struct Region: Sendable, Equatable {
        package let width: Int32
        package let height: Int32
        package let x: Int32
        package let y: Int32

        package init(_ text: String) throws {
            let parts = text.split(separator: "+", omittingEmptySubsequences: false)
            let fields =
                (parts.first?.split(separator: "x", omittingEmptySubsequences: false) ?? []) + parts.dropFirst()
            let numbers = fields.compactMap { UInt16($0) }.map { Int32($0) } + [0, 0]
            let isWellFormed =
                [1, 3].contains(parts.count) && fields.count == parts.count + 1 && numbers.count == fields.count + 2
            guard isWellFormed, min(numbers[0], numbers[1]) >= 16 else {
                throw Failure(
                    .invalid, "\"\(text)\" is no region.", hint: "Write it like 1280x720+100+50, at least 16x16.")
            }
            width = numbers[0]
            height = numbers[1]
            x = numbers[2]
            y = numbers[3]
        }
    }

    /// A monitor's name, or its number from 1. On Wayland the desktop asks instead.
    package var monitor: String?
    /// An X11 window's id. On Wayland any value makes the desktop ask for a window.
    package var window: String?
    /// Within the screen, the monitor or the window.
    package var region: Region?
    package var showsPointer = true

    package init() {}
}
