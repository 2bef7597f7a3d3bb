import CScreen
import HearthBase

/// The libraries that screen sharing and WebRTC load on first use.
package enum ScreenLibraries {
    /// The file names of those that cannot be loaded, such as `libsrtp2.so.1`.
    package static func missingLibraries() -> [String] {
        String(filledBy: { hc_list_missing_libraries($0, $1) }).split(separator: " ").map(String.init)
    }
}
