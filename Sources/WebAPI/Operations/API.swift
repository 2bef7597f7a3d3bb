/// Every operation. Each area declares its own in `Routes/`.
package enum API {
    package static let all: [any AnyOperation] =
        core + devices + pairing + remote + playback + server + renderer + screens
}
