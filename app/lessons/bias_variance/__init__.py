"""Where prediction error comes from: noise, bias and variance."""
