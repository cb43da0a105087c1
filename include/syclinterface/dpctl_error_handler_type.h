// Receives the `sycl::errc` of an asynchronous error. DPCTLService_GetLastError has its text.
#pragma once

typedef void error_handler_callback(int code);
