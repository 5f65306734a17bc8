#!/usr/bin/env node
import process from "node:process";
import { launch } from "./launch.mjs";

launch(process.argv.slice(2));
