// Typed forms of libcurl's variadic functions, which Swift cannot call.
#pragma once
#include <curl/curl.h>

static inline void hc_curl_set_number(CURL *easy, CURLoption option, long value) {
    curl_easy_setopt(easy, option, value);
}
static inline void hc_curl_set_text(CURL *easy, CURLoption option, const char *value) {
    curl_easy_setopt(easy, option, value);
}
static inline void hc_curl_set_pointer(CURL *easy, CURLoption option, const void *value) {
    curl_easy_setopt(easy, option, value);
}
static inline void hc_curl_set_callbacks(CURL *easy, void *context, curl_write_callback header,
                                         curl_write_callback body, curl_opensocket_callback open) {
    curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, header);
    curl_easy_setopt(easy, CURLOPT_HEADERDATA, context);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, body);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, context);
    curl_easy_setopt(easy, CURLOPT_OPENSOCKETFUNCTION, open);
    curl_easy_setopt(easy, CURLOPT_OPENSOCKETDATA, context);
}
static inline long hc_curl_status(CURL *easy) {
    long status = 0;
    curl_easy_getinfo(easy, CURLINFO_RESPONSE_CODE, &status);
    return status;
}
static inline const char *hc_curl_final_url(CURL *easy) {
    char *url = NULL;
    curl_easy_getinfo(easy, CURLINFO_EFFECTIVE_URL, &url);
    return url;
}
static inline long hc_curl_bytes_sent(CURL *easy) {
    long count = 0;
    curl_easy_getinfo(easy, CURLINFO_REQUEST_SIZE, &count);
    return count;
}
