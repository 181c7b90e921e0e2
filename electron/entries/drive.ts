#!/usr/bin/env node
import { runPrecompiled } from '../cli/precompiled';

runPrecompiled(`${import.meta.dirname}/cli.cjs`, require);
