// A host compiler has only `on_host`.
#pragma once
