import MediaModel

/// UPnP writes times as `H:MM:SS` with an optional fraction.
package typealias UPnPTime = ClockTime
