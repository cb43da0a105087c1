// Notes on ownership, which programs written for dpctl repeat. They expand to nothing.
#pragma once

#define __dpctl_give  // the caller deletes the result
#define __dpctl_take  // the function deletes the argument
#define __dpctl_keep  // the caller still owns the argument
#define __dpctl_null  // the result is always null
